package streams

import (
	"path"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/job"
)

// maxContainer is the size of the largest XML file that is not taken for data.
const maxContainer = 1 << 20

// Format is the job.Format of containers.
func Format(set *files.Set) (documents []*job.Document, _ error) {
	project := Files{Paths: set.Paths(), Read: set.Read}
	for _, file := range set.Files {
		if !strings.EqualFold(path.Ext(file.Path), ".xml") || file.Size > maxContainer || set.Only != "" && set.Only != file.Path {
			continue
		}
		if text, err := set.Read(file.Path); err == nil && Is(text) {
			c := Load(file.Path, project)
			documents = append(documents, &job.Document{Name: file.Path, Path: file.Path, Problems: c.Problems, Texts: c.Texts, Run: c.run})
		}
	}
	return documents, nil
}

func (c *Container) run(j *job.Job, _ *eval.Machine) {
	supplied := map[string]string{}
	for name, values := range j.Values {
		supplied[name] = strings.Join(values, ",")
	}
	c.AddTo(j.Graph(), j.Sources(), supplied)
}

package lineage

// MainFile is the file that holds most of the pipeline's steps. It begins in a helper's as often as not.
func (p *Pipeline) MainFile() string {
	main, steps := p.At.File, map[string]int{}
	for _, step := range p.Steps {
		if steps[step.At.File]++; steps[step.At.File] > steps[main] {
			main = step.At.File
		}
	}
	return main
}

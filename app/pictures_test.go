//go:build pictures && !nogui && linux

package app

import (
	"os"
	"path/filepath"
	"testing"

	"faultline/app/internal/prefs"
)

// TestPictures retakes the pictures in docs/images from the real window.
func TestPictures(t *testing.T) {
	for _, picture := range []struct {
		name  string
		theme prefs.Theme
		keys  []string
	}{
		{"window", prefs.Light, nil},
		{"finding", prefs.Dark, []string{"F8"}},
	} {
		t.Run(picture.name, func(t *testing.T) {
			d := newDesktop(t, 2700, 1600)
			d.env = append(d.env, "FYNE_SCALE=2")
			habits := prefs.Default()
			habits.Theme = picture.theme
			d.must(habits.Save(filepath.Join(d.home, "faultline", "window.json")))
			d.xdotool("mousemove", "0", "0")
			project := d.sample("thesis")
			d.launch(project, filepath.Join(project, "incoming", "dataset.csv"))
			d.await("the result", d.titled(twoBroken))
			d.picture()
			d.press(picture.keys...)

			shot := filepath.Join(d.home, "shot.png")
			d.must(os.WriteFile(shot, d.picture(), 0o644))
			_, err := d.output("convert", shot, "+dither", "-colors", "255", "-strip", filepath.Join("..", "docs", "images", picture.name+".png"))
			d.must(err)
		})
	}
}

//go:build !nogui

package app

import (
	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"faultline/app/internal/native"
	"faultline/app/internal/prefs"
	"faultline/app/internal/quietlog"
	"faultline/app/internal/session"
	"faultline/app/internal/ui"
)

func init() { quietlog.End() }

func run(folder string, schemas []string) error {
	if err := native.CheckDisplay(); err != nil {
		return err
	}
	app := fyneapp.NewWithID("dev.faultline.app")
	app.SetIcon(ui.Icon)
	window := app.NewWindow("Faultline")
	window.SetMaster()
	s := session.New(fyne.Do, prefs.Path())
	ui.New(app, window, s, native.New(fyne.Do))
	if folder != "" {
		app.Lifecycle().SetOnStarted(func() { s.Open(folder, session.ParseSchemas(schemas)...) })
	}
	window.ShowAndRun()
	return nil
}

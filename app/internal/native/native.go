//go:build !nogui

// Package native shows the system's own file dialogs.
package native

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/sqweek/dialog"
)

// Answer receives the chosen path. It is not called if the user cancels.
type Answer = func(path string, err error)

// Dialogs runs one dialog at a time on a thread of its own. On the window's
// thread a dialog would freeze it, and two at once abort the process in GTK.
type Dialogs struct {
	requests chan func()
	post     func(func())
	open     bool
}

// New returns dialogs whose answers arrive through post. Its methods must be
// called on the thread that post leads to.
func New(post func(func())) *Dialogs { return start(post, prepareThread) }

// start runs prepare on the dialogs' thread, before any dialog.
func start(post func(func()), prepare func()) *Dialogs {
	d := &Dialogs{requests: make(chan func(), 1), post: post}
	go func() {
		runtime.LockOSThread()
		prepare()
		for request := range d.requests {
			request()
		}
	}()
	return d
}

// Folder asks for a folder.
func (d *Dialogs) Folder(answer Answer) {
	d.ask(dialog.Directory().Title("Open Folder").Browse, answer)
}

// Open asks for a file that exists, starting in a folder.
func (d *Dialogs) Open(title, folder string, answer Answer) {
	d.ask(dialog.File().Title(title).SetStartDir(folder).Load, answer)
}

// Save asks where to write a file, and suggests a name.
func (d *Dialogs) Save(title, folder, name string, answer Answer) {
	d.ask(dialog.File().Title(title).SetStartDir(folder).SetStartFile(name).Save, answer)
}

func (d *Dialogs) ask(show func() (string, error), answer Answer) {
	if d.open {
		return
	}
	d.open = true
	d.requests <- func() {
		path, err := guarded(show)
		d.post(func() {
			d.open = false
			if !errors.Is(err, dialog.ErrCancelled) {
				answer(path, err)
			}
		})
	}
}

// guarded turns the library's panic, when GTK did not start, into an error.
func guarded(show func() (string, error)) (path string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file dialog could not open (%v): drop the file on the window instead", cause)
		}
	}()
	return show()
}

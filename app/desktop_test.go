//go:build !nogui && linux

package app

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// patience is how long anything may take. It is only ever spent on a failure.
const patience = 2 * time.Minute

// asWindow makes the test binary run the real window, so nothing more is built.
const asWindow = "FAULTLINE_TEST_WINDOW"

func TestMain(m *testing.M) {
	if os.Getenv(asWindow) == "" {
		m.Run()
		return
	}
	arguments := os.Args[1:]
	if len(arguments) == 0 {
		arguments = []string{""}
	}
	if err := Run(arguments[0], arguments[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	os.Exit(0)
}

// desktop is an X server of the test's own, with a window manager.
type desktop struct {
	t             *testing.T
	env           []string
	home          string
	width, height int
	// window is the X id of Faultline's window, and log the file with its messages.
	window, log string
	process     int
}

func newDesktop(t *testing.T, width, height int) *desktop {
	t.Helper()
	for _, tool := range []string{"Xvfb", "openbox", "xdotool", "xclip", "import", "cc", "pkg-config"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("the real window cannot be tested without %s", tool)
		} else if err != nil {
			t.Skipf("the real window is not tested: %s is missing", tool)
		}
	}
	d := &desktop{t: t, home: t.TempDir(), width: width, height: height}
	d.env = append(os.Environ(), "HOME="+d.home, "XDG_CONFIG_HOME="+d.home, "XDG_DATA_HOME="+d.home, "XDG_CACHE_HOME="+d.home,
		"TMPDIR="+d.home, "GSETTINGS_BACKEND=memory", "NO_AT_BRIDGE=1", "GDK_BACKEND=x11", "DBUS_SESSION_BUS_ADDRESS=disabled:",
		"LANG=en_US.UTF-8", "LC_ALL=")

	// The server picks a free display, and names it once it is ready.
	server := d.command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", fmt.Sprintf("%dx%dx24", width, height))
	output, err := server.StdoutPipe()
	d.must(err)
	d.start(server)
	number, err := bufio.NewReader(output).ReadString('\n')
	d.must(err)
	d.env = append(d.env, "DISPLAY=:"+strings.TrimSpace(number))

	ready := filepath.Join(d.home, "managed")
	d.start(d.command("openbox", "--startup", "touch "+ready))
	d.await("the window manager", func() bool { _, err := os.Stat(ready); return err == nil })
	return d
}

func (d *desktop) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desktop) command(name string, arguments ...string) *exec.Cmd {
	command := exec.Command(name, arguments...)
	command.Env = d.env
	return command
}

// start runs a program until the test ends. The channel closes if it ends sooner.
func (d *desktop) start(command *exec.Cmd) <-chan struct{} {
	d.t.Helper()
	d.must(command.Start())
	ended := make(chan struct{})
	go func() {
		_ = command.Wait() // it is usually killed
		close(ended)
	}()
	d.t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt) // lets the X server take its socket away
		select {
		case <-ended:
		case <-time.After(5 * time.Second):
			_ = command.Process.Kill()
			<-ended
		}
	})
	return ended
}

// output runs a tool to its end.
func (d *desktop) output(name string, arguments ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, name, arguments...)
	command.Env = d.env
	return command.Output()
}

// xdotool gives nothing on failure: windows come and go under it, and callers poll.
func (d *desktop) xdotool(arguments ...string) string {
	output, _ := d.output("xdotool", arguments...)
	return strings.TrimSpace(string(output))
}

func eventually(limit time.Duration, happened func() bool) bool {
	for end := time.Now().Add(limit); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func (d *desktop) await(what string, happened func() bool) {
	d.t.Helper()
	d.insist(what, func() {}, happened)
}

// insist repeats a gesture until it has its effect. A busy program may miss a
// key, and nothing tells when it is ready for one.
func (d *desktop) insist(what string, gesture func(), happened func() bool) {
	d.t.Helper()
	for end, wait := time.Now().Add(patience), 4*time.Second; time.Now().Before(end); wait += wait / 2 {
		if gesture(); eventually(wait, happened) {
			return
		}
	}
	log, _ := os.ReadFile(d.log)
	d.t.Fatalf("gave up waiting for %s; the title is %q, and the messages are:\n%s", what, d.title(), log)
}

func (d *desktop) find(title string) string {
	id, _, _ := strings.Cut(d.xdotool("search", "--onlyvisible", "--name", title), "\n")
	return id
}

func (d *desktop) title() string { return d.xdotool("getwindowname", d.window) }

func (d *desktop) titled(title string) func() bool {
	return func() bool { return d.title() == title }
}

// launch starts Faultline, and fails the test if it ever misuses Fyne's threads.
func (d *desktop) launch(arguments ...string) <-chan struct{} {
	d.t.Helper()
	log, err := os.CreateTemp(d.home, "messages")
	d.must(err)
	defer log.Close()
	d.log = log.Name()
	d.t.Cleanup(func() {
		if text, _ := os.ReadFile(log.Name()); regexp.MustCompile(`Fyne call thread|panic:|DATA RACE`).Match(text) {
			d.t.Errorf("the window wrote:\n%s", text)
		}
	})
	program := d.command(os.Args[0], arguments...)
	program.Env, program.Stderr = append(program.Environ(), asWindow+"=1"), log
	ended := d.start(program)
	d.process = program.Process.Pid
	d.await("the window", func() bool { d.window = d.find("Faultline$"); return d.window != "" })
	return ended
}

// resting reports whether Faultline uses next to no processor time for a second.
func (d *desktop) resting() bool {
	const mostTicks = 8 // of a hundredth of a second
	ticks := func() (sum int) {
		for _, field := range strings.Fields(d.read(fmt.Sprintf("/proc/%d/stat", d.process)))[13:15] {
			n, err := strconv.Atoi(field)
			d.must(err)
			sum += n
		}
		return sum
	}
	before := ticks()
	return !eventually(time.Second, func() bool { return ticks()-before > mostTicks })
}

func (d *desktop) activate(window string) bool {
	return eventually(5*time.Second, func() bool {
		d.xdotool("windowactivate", window)
		return d.xdotool("getwindowfocus") == window
	})
}

func (d *desktop) press(keys ...string) {
	if d.activate(d.window) {
		d.xdotool(append([]string{"key", "--delay", "80"}, keys...)...)
	}
}

// answerDialog opens a native dialog with a shortcut, and types a path into it.
func (d *desktop) answerDialog(shortcut, title, path string) {
	d.t.Helper()
	d.insist("the dialog "+title, func() { d.press(shortcut) }, func() bool { return d.find(title) != "" })
	d.insist("the dialog to close", func() {
		dialog := d.find(title)
		if dialog == "" || !d.activate(dialog) {
			return
		}
		// Delete takes away GTK's completion. Copying the field shows what it holds.
		d.copyText("nothing yet")
		d.xdotool("key", "alt+Home", "ctrl+l", "ctrl+a", "type", "--delay", "10", path)
		d.xdotool("key", "Delete", "ctrl+a", "ctrl+c")
		if eventually(10*time.Second, func() bool { return strings.TrimSuffix(d.clipboard(), "/") == path }) {
			d.xdotool("key", "Return")
		}
	}, func() bool { return d.find(title) == "" })
}

// drop drags files from another program's window to a point in Faultline's.
func (d *desktop) drop(at image.Point, paths ...string) {
	d.t.Helper()
	news, err := os.CreateTemp(d.home, "drag")
	d.must(err)
	defer news.Close()
	said := func(word string) bool { return strings.Contains(d.read(news.Name()), word) }
	source := d.command(d.dragSource(), paths...)
	source.Stdout = news
	ended := d.start(source)
	var window string
	d.await("the drag source", func() bool { window = d.find("^dragsrc$"); return window != "" })
	d.xdotool("windowmove", window, strconv.Itoa(d.width-130), strconv.Itoa(d.height-110))
	d.await("the drag source to come to the front", func() bool { return d.activate(window) })

	moves := 0
	wiggle := func(window string, around image.Point, by int) {
		moves++
		d.xdotool("mousemove", "--window", window, strconv.Itoa(around.X+moves%2*by), strconv.Itoa(around.Y))
	}
	d.insist("the drag to begin", func() { d.xdotool("mouseup", "1", "mousemove", "--window", window, "60", "40", "mousedown", "1") },
		func() bool { wiggle(window, image.Pt(10, 20), 20); return said("begun") })
	d.await("the window to accept the drag", func() bool { wiggle(d.window, at, 1); return said("accepted") })
	d.xdotool("mouseup", "1")
	d.await("the drag to end", closed(ended))
}

func closed(ended <-chan struct{}) func() bool {
	return func() bool {
		select {
		case <-ended:
			return true
		default:
			return false
		}
	}
}

func (d *desktop) dragSource() string {
	d.t.Helper()
	program := filepath.Join(d.home, "dragsrc")
	if _, err := os.Stat(program); err != nil {
		flags, err := d.output("pkg-config", "--cflags", "--libs", "gtk+-3.0")
		d.must(err)
		_, err = d.output("cc", append([]string{"testdata/dnd/dragsrc.c", "-o", program}, strings.Fields(string(flags))...)...)
		d.must(err)
	}
	return program
}

func (d *desktop) copyText(text string) {
	d.t.Helper()
	owner := d.command("xclip", "-quiet", "-selection", "clipboard")
	owner.Stdin = strings.NewReader(text)
	d.start(owner)
	d.await("the clipboard", func() bool { return d.clipboard() == text })
}

func (d *desktop) clipboard() string {
	text, _ := d.output("xclip", "-out", "-selection", "clipboard")
	return string(text)
}

// picture returns the window as a PNG, once it has stopped changing. It fails
// if the window goes on working with nothing to do.
func (d *desktop) picture() []byte {
	d.t.Helper()
	var last []byte
	d.await("the window to come to rest", func() bool {
		before := last
		last, _ = d.output("import", "-silent", "-window", d.window, "-strip", "png:-")
		return len(last) > 0 && bytes.Equal(last, before) && d.resting()
	})
	return last
}

// reddish counts the pixels of a PNG that have the colour of a broken step.
func reddish(t *testing.T, data []byte) int {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	count, bounds := 0, picture.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xa000 && r > 2*g && r > 2*b {
				count++
			}
		}
	}
	return count
}

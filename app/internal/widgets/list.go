//go:build !nogui

package widgets

import (
	"slices"
	"sort"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Row is one entry of a List.
type Row struct {
	// Key names the row, so that the keyboard's place outlives a new set of rows.
	Key string
	// Height, if set, spares building the row until it is scrolled into view.
	Height float32
	Build  func() Object
	// Selected rows are tinted, and scrolled to when they become so.
	Selected bool
	// Select runs on a click, and when the arrow keys reach the row.
	Select func()
	// Open runs on Enter and on a double click, or on any click if there is no Select.
	Open func()
	// Menu runs on a right click or Space, with a place in the window.
	Menu func(fyne.Position)
}

// Static returns a row that only shows something, at whatever height it needs.
func Static(content Object) Row { return Row{Build: func() Object { return content }} }

func (r Row) active() bool { return r.Select != nil || r.Open != nil }

// List scrolls through rows of any height, and builds only those in view.
type List struct {
	widget.BaseWidget
	// Wide is the least width of the rows. A narrower list scrolls sideways.
	Wide float32

	rows   []Row
	views  map[int]*rowView
	tops   []float32 // of each row, and then the end of the last
	sheet  *fyne.Container
	scroll *container.Scroll
	// cursor is the row that the keys act on, or -1.
	cursor int
	// wanted is a row to scroll to once the list has a size, or -1.
	wanted  int
	focused bool
	// tapped is the key of the row last clicked.
	tapped   string
	tappedAt time.Time
}

// NewList returns an empty list.
func NewList() *List {
	l := &List{cursor: -1, wanted: -1, tops: []float32{0}, views: map[int]*rowView{}}
	l.sheet = container.New(sheet{l})
	l.scroll = container.NewScroll(l.sheet)
	l.scroll.OnScrolled = func(fyne.Position) { l.fill(); leave(l) }
	l.ExtendBaseWidget(l)
	return l
}

// Rows returns what the list holds.
func (l *List) Rows() []Row { return l.rows }

// SetRows replaces the rows and keeps the place.
func (l *List) SetRows(rows []Row) {
	selected := func(r Row) bool { return r.Selected }
	was, now := slices.IndexFunc(l.rows, selected), slices.IndexFunc(rows, selected)
	cursor := -1
	if l.cursor >= 0 {
		key := l.rows[l.cursor].Key
		cursor = slices.IndexFunc(rows, func(r Row) bool { return r.Key == key && r.active() })
	}
	l.wanted = -1
	if now >= 0 && (was < 0 || l.rows[was].Key != rows[now].Key) {
		cursor, l.wanted = now, now
	}
	l.rows, l.cursor, l.views = rows, cursor, map[int]*rowView{}
	l.measure()
}

// Reveal scrolls to a row, if it is not wholly in view.
func (l *List) Reveal(row int) {
	l.wanted = row
	l.measure()
}

// RevealAcross scrolls a wide list back to its left edge or, if that would hide
// the point x, to around it.
func (l *List) RevealAcross(x float32) {
	l.scroll.Offset.X = 0
	if width := l.Size().Width; x > width*0.9 {
		l.scroll.Offset.X = max(min(round(x-width*0.7), l.Wide-width), 0)
	}
	l.measure()
}

func (l *List) width() float32 { return max(l.Size().Width, l.Wide) }

func (l *List) view(row int) *rowView {
	if l.views[row] == nil {
		l.views[row] = newRowView(l, row)
	}
	return l.views[row]
}

func (l *List) measure() {
	size := l.Size()
	if size.Width <= 0 || size.Height <= 0 {
		return
	}
	l.tops = make([]float32, len(l.rows)+1)
	for i, row := range l.rows {
		height := row.Height
		if height == 0 {
			height = heightAt(l.view(i).content, l.width())
		}
		l.tops[i+1] = l.tops[i] + height
	}
	end := l.tops[len(l.rows)]
	l.scroll.Offset.Y = max(min(l.offsetToWanted(size.Height), end-size.Height), 0)
	l.wanted = -1
	l.sheet.Objects = nil
	l.sheet.Resize(fyne.NewSize(l.width(), max(end, size.Height)))
	l.scroll.Resize(size)
	l.scroll.Refresh()
	l.fill()
}

// offsetToWanted moves just enough for a row near the view, and centres a far one.
func (l *List) offsetToWanted(height float32) float32 {
	offset := l.scroll.Offset.Y
	if l.wanted < 0 || l.wanted >= len(l.rows) {
		return offset
	}
	top, bottom := l.tops[l.wanted], l.tops[l.wanted+1]
	if !l.rows[l.wanted].active() || bottom < offset-height/2 || top > offset+height*1.5 {
		first, _ := slices.BinarySearch(l.tops, min((top+bottom-height)/2, top))
		return l.tops[first]
	}
	return min(max(offset, bottom-height), top)
}

// fill shows the rows that are in view, and forgets the others.
func (l *List) fill() {
	if len(l.tops) != len(l.rows)+1 {
		return // not measured yet
	}
	top := l.scroll.Offset.Y
	first := sort.Search(len(l.rows), func(i int) bool { return l.tops[i+1] > top })
	end := sort.Search(len(l.rows), func(i int) bool { return l.tops[i] >= top+l.Size().Height })
	for i := range l.views {
		if (i < first || i >= end) && l.rows[i].Height > 0 {
			delete(l.views, i)
		}
	}
	l.sheet.Objects = nil
	for i := first; i < end; i++ {
		place(l.view(i), 0, l.tops[i], l.width(), l.tops[i+1]-l.tops[i])
		l.sheet.Objects = append(l.sheet.Objects, l.view(i))
	}
	canvas.Refresh(l)
}

// sheet is the layout of the scrolled surface, on which fill places the rows.
type sheet struct{ list *List }

func (sheet) Layout([]Object, fyne.Size) {}

func (s sheet) MinSize([]Object) fyne.Size {
	return fyne.NewSize(s.list.Wide, s.list.tops[len(s.list.tops)-1])
}

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer {
	return &holder{renderer{widget: l, minSize: l.scroll.MinSize, draw: func(fyne.Size) []Object {
		l.measure()
		for _, view := range l.views {
			view.Refresh()
		}
		return []Object{l.scroll}
	}}, l.scroll}
}

// FocusGained implements fyne.Focusable.
func (l *List) FocusGained() {
	l.focused = true
	if l.cursor < 0 {
		l.cursor = slices.IndexFunc(l.rows, Row.active)
	}
	l.sheet.Refresh()
}

// FocusLost implements fyne.Focusable.
func (l *List) FocusLost() { l.focused = false; l.sheet.Refresh() }

// TypedRune implements fyne.Focusable.
func (l *List) TypedRune(rune) {}

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(key *fyne.KeyEvent) {
	const page = 12
	moves := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -len(l.rows), fyne.KeyEnd: len(l.rows),
	}
	switch by, moving := moves[key.Name]; {
	case moving:
		l.move(by)
	case l.cursor >= 0 && (key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter):
		runFirst(l.rows[l.cursor].Open, l.rows[l.cursor].Select)
	case l.cursor >= 0 && key.Name == fyne.KeySpace && l.rows[l.cursor].Menu != nil:
		l.rows[l.cursor].Menu(Below(l.view(l.cursor)).AddXY(24, 0))
	default:
		passOn(l, key)
	}
}

// move takes the cursor over a number of active rows, or scrolls a list that has none.
func (l *List) move(by int) {
	if !slices.ContainsFunc(l.rows, Row.active) {
		l.scroll.Offset.Y += float32(by) * 20
		l.measure()
		return
	}
	step := max(min(by, 1), -1)
	for i := l.cursor + step; by != 0 && i >= 0 && i < len(l.rows); i += step {
		if l.rows[i].active() {
			l.cursor, by = i, by-step
		}
	}
	if l.cursor >= 0 {
		l.Reveal(l.cursor)
		runFirst(l.rows[l.cursor].Select)
	}
}

func runFirst(actions ...func()) {
	if i := slices.IndexFunc(actions, func(act func()) bool { return act != nil }); i >= 0 {
		actions[i]()
	}
}

// Restart puts the cursor on the first row and shows it, for a list that a Field steers.
func (l *List) Restart() {
	l.focused, l.cursor = true, slices.IndexFunc(l.rows, Row.active)
	l.scroll.Offset.Y = 0
	l.Refresh()
}

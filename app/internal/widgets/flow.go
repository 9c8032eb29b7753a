//go:build !nogui

package widgets

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Column sets objects one under another. It leaves out those that are nil.
func Column(gap float32, objects ...Object) *fyne.Container {
	return container.New(column{gap}, present(objects)...)
}

type column struct{ gap float32 }

func (c column) Layout(objects []Object, size fyne.Size) {
	spare := size.Height - c.heightAt(objects, size.Width)
	var y float32
	for _, o := range shown(objects) {
		height := heightAt(o, size.Width)
		if grows(o) {
			height, spare = height+spare, 0
		}
		place(o, 0, y, size.Width, height)
		y += height + c.gap
	}
}

func (c column) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(largest(objects, minWidth), total(objects, c.gap, minHeight))
}

func (column) naturalWidth(objects []Object) float32 { return largest(objects, naturalWidth) }

func (c column) heightAt(objects []Object, width float32) float32 {
	return total(objects, c.gap, func(o Object) float32 { return heightAt(o, width) })
}

// Line sets objects side by side, centred on one level. Where room is short,
// the widest texts give way first. It leaves out objects that are nil.
func Line(gap float32, objects ...Object) *fyne.Container {
	return container.New(line{gap: gap, level: 0.5}, present(objects)...)
}

// TopLine is a Line whose objects hang from its top.
func TopLine(gap float32, objects ...Object) *fyne.Container {
	return container.New(line{gap: gap}, present(objects)...)
}

// Even is a Line whose objects all have the same size.
func Even(gap float32, objects ...Object) *fyne.Container {
	return container.New(line{gap: gap, even: true}, present(objects)...)
}

type line struct {
	gap, level float32
	even       bool
}

func (l line) Layout(objects []Object, size fyne.Size) {
	objects = shown(objects)
	var x float32
	for i, width := range l.widths(objects, size.Width) {
		height := size.Height
		if !l.even {
			height = min(heightAt(objects[i], width), height)
		}
		place(objects[i], x, (size.Height-height)*l.level, width, height)
		x += width + l.gap
	}
}

func (l line) widths(objects []Object, room float32) []float32 {
	room -= l.gap * float32(len(objects)-1)
	if l.even {
		return slices.Repeat([]float32{round(room / float32(len(objects)))}, len(objects))
	}
	widths, wishes := make([]float32, len(objects)), make([]float32, len(objects))
	order := make([]int, len(objects))
	for i, o := range objects {
		widths[i], order[i] = minWidth(o), i
		wishes[i] = max(naturalWidth(o)-widths[i], 0)
		room -= widths[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(wishes[a], wishes[b]) })
	for served, i := range order {
		share := min(wishes[i], max(room, 0)/float32(len(order)-served))
		widths[i] += share
		room -= share
	}
	if i := slices.IndexFunc(objects, grows); i >= 0 {
		widths[i] += max(room, 0)
	}
	return widths
}

func (l line) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(total(objects, l.gap, minWidth), largest(objects, minHeight))
}

func (l line) naturalWidth(objects []Object) float32 { return total(objects, l.gap, naturalWidth) }

func (l line) heightAt(objects []Object, room float32) float32 {
	objects = shown(objects)
	var height float32
	for i, width := range l.widths(objects, room) {
		height = max(height, heightAt(objects[i], width))
	}
	return height
}

// Flow sets objects side by side like words, on as many lines as they need.
func Flow(gap float32, objects ...Object) *fyne.Container {
	return container.New(flow{gap}, present(objects)...)
}

type flow struct{ gap float32 }

func (f flow) lines(objects []Object, room float32) [][]Object {
	var lines [][]Object
	var x float32
	for _, o := range shown(objects) {
		width := naturalWidth(o)
		if len(lines) == 0 || x+width > room {
			lines, x = append(lines, nil), 0
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], o)
		x += width + f.gap
	}
	return lines
}

func (f flow) Layout(objects []Object, size fyne.Size) {
	var y float32
	for _, members := range f.lines(objects, size.Width) {
		var x float32
		height := largest(members, minHeight)
		for _, o := range members {
			width := min(naturalWidth(o), size.Width)
			place(o, x, y+(height-minHeight(o))/2, width, minHeight(o))
			x += width + f.gap
		}
		y += height + f.gap
	}
}

func (flow) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(largest(objects, minWidth), largest(objects, minHeight))
}

func (f flow) naturalWidth(objects []Object) float32 { return total(objects, f.gap, naturalWidth) }

func (f flow) heightAt(objects []Object, room float32) float32 {
	height := -f.gap
	for _, members := range f.lines(objects, room) {
		height += largest(members, minHeight) + f.gap
	}
	return max(height, 0)
}

func minWidth(o Object) float32  { return o.MinSize().Width }
func minHeight(o Object) float32 { return o.MinSize().Height }

func total(objects []Object, gap float32, measure func(Object) float32) float32 {
	sum := -gap
	for _, o := range shown(objects) {
		sum += measure(o) + gap
	}
	return max(sum, 0)
}

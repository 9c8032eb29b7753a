//go:build !nogui

// Package widgets holds the few widgets that the panels are made of. They know
// nothing of pipelines. Unlike Fyne's own, they can say how tall they are at a
// given width, which lets wrapped text live in lists and cards.
package widgets

import (
	"cmp"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Object is anything that can be drawn.
type Object = fyne.CanvasObject

// elastic is a widget that would like more width than it needs.
type elastic interface {
	naturalWidth() float32
	heightAt(width float32) float32
}

// elasticLayout is the same for a container.
type elasticLayout interface {
	naturalWidth(objects []Object) float32
	heightAt(objects []Object, width float32) float32
}

func naturalWidth(o Object) float32 {
	if e, ok := o.(elastic); ok {
		return e.naturalWidth()
	}
	if c, ok := o.(*fyne.Container); ok {
		if l, ok := c.Layout.(elasticLayout); ok {
			return l.naturalWidth(c.Objects)
		}
	}
	return o.MinSize().Width
}

func heightAt(o Object, width float32) float32 {
	if e, ok := o.(elastic); ok {
		return e.heightAt(width)
	}
	if c, ok := o.(*fyne.Container); ok {
		if l, ok := c.Layout.(elasticLayout); ok {
			return l.heightAt(c.Objects, width)
		}
	}
	return o.MinSize().Height
}

// place puts an object on whole units, which keeps text and hairlines sharp.
func place(o Object, x, y, width, height float32) {
	o.Move(fyne.NewPos(round(x), round(y)))
	size := fyne.NewSize(max(width, 0), max(height, 0))
	if c, ok := o.(*fyne.Container); ok && c.Size() == size {
		Arrange(c)
		return
	}
	o.Resize(size)
}

func round(x float32) float32 { return float32(math.Round(float64(x))) }

// Arrange lays a container out again, with those inside it, after something in
// it has changed its size. Unlike Refresh, it redraws no text.
func Arrange(c *fyne.Container) { c.Layout.Layout(c.Objects, c.Size()) }

func shown(objects []Object) []Object {
	hidden := func(o Object) bool { return !o.Visible() }
	if !slices.ContainsFunc(objects, hidden) {
		return objects // Fyne asks every container for its size on every frame
	}
	return slices.DeleteFunc(slices.Clone(objects), hidden)
}

func present(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return o == nil })
}

// frame stacks objects on one another, inside margins.
type frame struct {
	top, right, bottom, left float32
	// width and height, where set, replace the content's own.
	width, height float32
	// widest, if set, bounds the width that the content asks for.
	widest float32
	grows  bool
}

// Stack draws objects on top of one another, the last in front.
func Stack(objects ...Object) *fyne.Container { return container.New(frame{}, present(objects)...) }

// Pad leaves margins at the sides, and above and below.
func Pad(x, y float32, o Object) Object { return Inset(y, x, y, x, o) }

// Inset leaves four margins, clockwise from the top.
func Inset(top, right, bottom, left float32, o Object) Object {
	return container.New(frame{top: top, right: right, bottom: bottom, left: left}, o)
}

// Sized fixes an object's width or height; zero leaves it free.
func Sized(width, height float32, objects ...Object) Object {
	return container.New(frame{width: width, height: height}, present(objects)...)
}

// AtMost keeps an object from asking for more than a width.
func AtMost(width float32, o Object) Object { return container.New(frame{widest: width}, o) }

// Grow takes the room left over in a Line or Column. Empty, it is a spacer.
func Grow(objects ...Object) Object { return container.New(frame{grows: true}, objects...) }

func grows(o Object) bool {
	c, ok := o.(*fyne.Container)
	if !ok {
		return false
	}
	f, ok := c.Layout.(frame)
	return ok && f.grows
}

// Fill replaces what a Stack holds.
func Fill(stack *fyne.Container, objects ...Object) {
	stack.Objects = present(objects)
	stack.Refresh()
}

func (f frame) Layout(objects []Object, size fyne.Size) {
	for _, o := range objects {
		place(o, f.left, f.top, size.Width-f.left-f.right, size.Height-f.top-f.bottom)
	}
}

func (f frame) MinSize(objects []Object) fyne.Size {
	var size fyne.Size
	for _, o := range shown(objects) {
		size = size.Max(o.MinSize())
	}
	return fyne.NewSize(cmp.Or(f.width, size.Width+f.left+f.right), cmp.Or(f.height, size.Height+f.top+f.bottom))
}

func (f frame) naturalWidth(objects []Object) float32 {
	width := largest(objects, naturalWidth) + f.left + f.right
	return cmp.Or(f.width, min(width, cmp.Or(f.widest, width)))
}

func (f frame) heightAt(objects []Object, width float32) float32 {
	if f.height > 0 {
		return f.height
	}
	return f.top + f.bottom + largest(objects, func(o Object) float32 { return heightAt(o, width-f.left-f.right) })
}

func largest(objects []Object, measure func(Object) float32) float32 {
	var most float32
	for _, o := range shown(objects) {
		most = max(most, measure(o))
	}
	return most
}

// anchor holds an object at its natural size somewhere in the room it is given.
type anchor struct{ x, y float32 }

// Anchor aligns an object: 0 is left or top, 0.5 the middle, 1 right or bottom.
func Anchor(x, y float32, o Object) Object { return container.New(anchor{x, y}, o) }

func (a anchor) Layout(objects []Object, size fyne.Size) {
	width := min(naturalWidth(objects[0]), size.Width)
	height := min(heightAt(objects[0], width), size.Height)
	place(objects[0], (size.Width-width)*a.x, (size.Height-height)*a.y, width, height)
}

func (anchor) MinSize(objects []Object) fyne.Size    { return objects[0].MinSize() }
func (anchor) naturalWidth(objects []Object) float32 { return naturalWidth(objects[0]) }

func (anchor) heightAt(objects []Object, width float32) float32 {
	return heightAt(objects[0], min(naturalWidth(objects[0]), width))
}

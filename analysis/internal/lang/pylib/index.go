package pylib

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/eval"
)

// slice is start:stop:step. Other libraries see it as its three bounds.
type slice struct{ start, stop, step eval.Value }

func (slice) TypeName() string { return "slice" }

// Iterate implements eval.Iterable.
func (s slice) Iterate(*eval.Machine) ([]eval.Value, *eval.Unknown) {
	return []eval.Value{s.start, s.stop, s.step}, nil
}

func newSlice(c *eval.Call) eval.Value { return sliceOf(c.Args) }

func sliceOf(bounds []eval.Value) slice {
	none := eval.Null{}
	if len(bounds) == 1 {
		return slice{none, bounds[0], none}
	}
	bounds = append(slices.Clip(bounds), none, none, none)
	return slice{bounds[0], bounds[1], bounds[2]}
}

// bounds fits the slice to a length.
func (s slice) bounds(length int) (start, stop, step int, ok bool) {
	step, ok = whole(s.step, 1)
	low, high := 0, length
	start, stop = low, high
	if step < 0 {
		low, high = -1, length-1
		start, stop = high, low
	}
	fit := func(bound eval.Value, usual int) int {
		at, isWhole := whole(bound, usual)
		if ok = ok && isWhole; at < 0 && !absent(bound) {
			at += length
		}
		return max(low, min(at, high))
	}
	start, stop = fit(s.start, start), fit(s.stop, stop)
	return start, stop, step, ok && step != 0
}

func (s slice) positions(length int) ([]int, bool) {
	start, stop, step, ok := s.bounds(length)
	var positions []int
	for i := start; ok && (step > 0 && i < stop || step < 0 && i > stop); i += step {
		positions = append(positions, i)
	}
	return positions, ok
}

func picked(items []eval.Value, positions []int) []eval.Value {
	out := make([]eval.Value, len(positions))
	for i, at := range positions {
		out[i] = items[at]
	}
	return out
}

// position resolves an index that may count from the end.
func position(key eval.Value, length int) (int, bool) {
	at, ok := whole(key, length)
	if at < 0 {
		at += length
	}
	return at, ok && at >= 0 && at < length
}

func index(c *eval.Call, of, key eval.Value) eval.Value {
	switch of := of.(type) {
	case eval.Str:
		return indexText(c, of, key)
	case *eval.Map:
		return indexDict(c, of, key)
	case *eval.Class:
		return enumConstant(c, of, key)
	case *eval.Object:
		if of.Class.Decl.Record {
			return index(c, c.M.Tuple(c.M.RecordValues(of)...), key)
		}
	case *eval.List:
		return indexList(c, of, key)
	case *eval.Unknown:
		if part, ok := key.(slice); ok {
			out := &eval.Unknown{Reason: of.Reason, At: of.At, Input: of.Input, Maker: of.Maker, Provenance: of.Provenance}
			start, knowsStart := whole(part.start, 0)
			if stop, knowsStop := whole(part.stop, -1); of.Label != "" && knowsStart && knowsStop {
				out.Label = fmt.Sprintf("%s[%d:%d]", of.Label, start, stop)
			}
			return out
		}
	}
	return nil
}

func indexList(c *eval.Call, of *eval.List, key eval.Value) eval.Value {
	if part, ok := key.(slice); ok {
		return sliceList(c, of, part)
	}
	items, rest := c.M.Items(of)
	if rest != nil && rest.Like != nil {
		return c.M.Index(of, key, c.Whole)
	} else if rest != nil {
		return c.M.Index(rest, key, c.Whole)
	}
	if at, ok := position(key, len(items)); ok {
		return items[at]
	}
	if _, ok := key.(eval.Int); ok {
		return fail(c, "IndexError", of, "list index out of range")
	}
	return nil
}

func sliceList(c *eval.Call, of *eval.List, part slice) eval.Value {
	items, rest := each(c, of)
	positions, ok := part.positions(len(items))
	all := absent(part.start) && absent(part.stop) && len(positions) == len(items) && part.step != eval.Int(2)
	switch {
	case !ok:
		return c.M.NewList(of.Kind, nil, c.Unknown("the bounds of "+c.Whole.Brief()+" are not known"))
	case rest != nil && !all:
		return c.M.NewList(of.Kind, nil, rest.Derive("["+text(c, part.start).S+":]"))
	}
	return c.M.NewList(of.Kind, picked(items, positions), rest)
}

// offsets lists where each character of a string starts, and where the last one ends.
func offsets(s string) []int {
	var starts []int
	for i := range s {
		starts = append(starts, i)
	}
	return append(starts, len(s))
}

func characters(s eval.Str) []eval.Value {
	at := offsets(s.S)
	items := make([]eval.Value, len(at)-1)
	for i := range items {
		items[i] = s.Slice(at[i], at[i+1])
	}
	return items
}

func indexText(c *eval.Call, s eval.Str, key eval.Value) eval.Value {
	if !s.Known() || !c.M.Spend(len(s.S)/16, c.Whole) {
		return vague(c)
	}
	at := offsets(s.S)
	part, isSlice := key.(slice)
	if !isSlice {
		if i, ok := position(key, len(at)-1); ok {
			return s.Slice(at[i], at[i+1])
		}
		return nil
	}
	start, stop, step, ok := part.bounds(len(at) - 1)
	switch {
	case !ok:
		return nil
	case step == 1:
		return s.Slice(at[start], at[max(start, stop)])
	}
	positions, _ := part.positions(len(at) - 1)
	var out []byte
	for _, i := range positions {
		out = append(out, s.S[at[i]:at[i+1]]...)
	}
	return s.Derive(string(out))
}

func setIndex(c *eval.Call, of, key, v eval.Value) eval.Value {
	if d, ok := of.(*eval.Map); ok && d.Class == ownedDict && v != nil {
		store(c, d, key, v)
		return v
	}
	target, ok := of.(*eval.List)
	if !ok || v == nil {
		return nil
	}
	items, rest := c.M.Items(target)
	part, isSlice := key.(slice)
	start, stop, step, ok := part.bounds(len(items))
	switch {
	case isSlice && ok && step == 1 && rest == nil:
		inserted, open := each(c, v)
		c.M.SetItems(target, slices.Concat(items[:start], inserted, items[max(start, stop):]), open)
	case isSlice || rest != nil:
		c.M.SetItems(target, nil, vague(c))
	default:
		return nil
	}
	return v
}

func deleteIndex(c *eval.Call, of, key eval.Value) eval.Value {
	switch of := of.(type) {
	case *eval.Map:
		return removeKey(c, of, key, nil)
	case *eval.List:
		items, rest := each(c, of)
		at, ok := position(key, len(items))
		positions := []int{at}
		if part, isSlice := key.(slice); isSlice {
			positions, ok = part.positions(len(items))
		}
		if _, isWhole := key.(eval.Int); isWhole && !ok && rest == nil {
			fail(c, "IndexError", of, "list index out of range")
		}
		if !ok || rest != nil {
			c.M.SetItems(of, nil, vague(c))
			break
		}
		kept := slices.Clone(items)
		for _, at := range positions {
			kept[at] = nil
		}
		c.M.SetItems(of, slices.DeleteFunc(kept, func(v eval.Value) bool { return v == nil }), nil)
	}
	return eval.Null{}
}

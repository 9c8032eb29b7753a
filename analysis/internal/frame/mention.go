package frame

import (
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

type readKey struct {
	name, via string
	from      lineage.Port
	use       lineage.Use
	at        span.Span
}

// read notes that the step mentions a column.
func (op *Op) read(attr *Attr, name Name, use lineage.Use, optional bool) {
	if !optional && (!name.Carried || use != lineage.UseValue) {
		attr.markUsed()
	}
	if attr.From.Node == op.Step.ID && attr.undecided == nil {
		return // An alias of the same SELECT is no edge.
	}
	op.addRead(lineage.Read{
		Name: name.Text, From: attr.From, Origins: attr.Origins, Type: attr.Type, Use: use, At: op.place(name.At),
		Literal: name.Literal, Carried: name.Carried, Missing: attr.Placeholder, Optional: optional,
		AnyType: name.AnyType, Via: attr.via, Asked: attr.asked, Undecided: attr.undecided,
	})
}

// carry notes that the step takes a column that the code does not name.
func (op *Op) carry(attr *Attr, use lineage.Use) {
	op.read(attr, Name{Text: attr.Name, Carried: true}, use, false)
}

func (op *Op) addRead(read lineage.Read) {
	const indexFrom = 64
	key := keyOf(&read)
	reads := op.Step.Reads
	if len(reads) < indexFrom {
		for i := range reads {
			if reads[i].At.Start == read.At.Start && keyOf(&reads[i]) == key {
				return
			}
		}
	} else {
		if op.reads == nil {
			op.reads = map[readKey]bool{}
			for i := range reads {
				op.reads[keyOf(&reads[i])] = true
			}
		}
		if op.reads[key] {
			return
		}
		op.reads[key] = true
	}
	op.Step.Reads = append(op.Step.Reads, read)
	op.rec.work++
}

func keyOf(read *lineage.Read) readKey {
	return readKey{read.Name, read.Via, read.From, read.Use, read.At}
}

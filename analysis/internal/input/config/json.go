package config

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

func readJSON(src *ir.Source) (*Node, error) {
	decoder := json.NewDecoder(strings.NewReader(src.Text))
	decoder.UseNumber()
	root, err := jsonValue(src, decoder, 0)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it ends too soon")
	}
	if err == nil && strings.TrimSpace(src.Text[decoder.InputOffset():]) != "" {
		return nil, errors.New("more text follows its value")
	}
	return root, err
}

func jsonValue(src *ir.Source, decoder *json.Decoder, depth int) (*Node, error) {
	if depth > maxDepth {
		return nil, errDepth
	}
	start := len(src.Text) - len(strings.TrimLeft(src.Text[decoder.InputOffset():], " \t\r\n,:"))
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	end := int(decoder.InputOffset())
	node := &Node{Pos: src.Pos(start, end)}
	switch t := token.(type) {
	case string:
		node.Pos, node.Kind, node.Text = src.Pos(start+1, end-1), String, t
	case json.Number:
		node.Kind, node.Text = Number, t.String()
	case bool:
		node.Kind, node.Text = Bool, strconv.FormatBool(t)
	case json.Delim:
		node.Kind = List
		if t == '{' {
			node.Kind = Map
		}
		return node, jsonItems(src, decoder, node, depth+1)
	}
	return node, nil
}

func jsonItems(src *ir.Source, decoder *json.Decoder, into *Node, depth int) error {
	var key *Node
	for decoder.More() || key != nil {
		item, err := jsonValue(src, decoder, depth)
		switch {
		case err != nil:
			return err
		case into.Kind == List:
			into.Items = append(into.Items, item)
		case key == nil:
			key = item
		default:
			into.set(key, item)
			key = nil
		}
	}
	_, err := decoder.Token()
	return err
}

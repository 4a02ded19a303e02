package settings

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// ListDefaults are the keys of the lists that have no table.
type ListDefaults struct {
	Title, Description, Address, Charset string
	Closed                               bool
	OldPipermail, OldHyperKitty          string
	// Options' Name, Sources and Fetch are not used.
	Options ListOptions
}

func defaultsOf(keys listKeys) ListDefaults {
	keys.Fetch = nil
	return ListDefaults{keys.Title, keys.Description, keys.Address, keys.Charset, keys.Closed, keys.OldPipermail, keys.OldHyperKitty, keys.ListOptions}
}

func (d ListDefaults) table() listTable {
	return listTable{
		Title: d.Title, Description: d.Description, Address: d.Address, Charset: d.Charset,
		Closed: d.Closed, OldPipermail: d.OldPipermail, OldHyperKitty: d.OldHyperKitty,
	}
}

// checked returns d with its values in their one spelling.
func (d ListDefaults) checked() (ListDefaults, error) {
	keys := listKeys{d.table(), d.Options}
	keys.Fetch = nil
	err := checkList(&keys.listTable, "defaults.", nil)
	if err == nil {
		keys.ListOptions, err = keys.checked("defaults.")
	}
	return defaultsOf(keys), err
}

// withDefaults gives the defaults to a list that has no table.
func (c Config) withDefaults(l List) List {
	if l.hasTable {
		return l
	}
	filled := newList(c.Defaults.table(), c.Defaults.Options)
	filled.Name, filled.Sources = l.Name, l.Sources
	return filled
}

// inheritDefaults copies each key of [defaults] to the lists that do not have it in
// text. A list's own false or "" must win, and the decoded file cannot show those.
func (f *configFile) inheritDefaults(text []byte) {
	var written struct {
		Lists []map[string]unstable.RawMessage `toml:"list"`
	}
	// It has been decoded once. The values stay raw, since a date may not be valid.
	_ = toml.NewDecoder(bytes.NewReader(text)).EnableUnmarshalerInterface().Decode(&written)
	// These keys are of use only in a list of their own.
	if d := f.Defaults; len(f.Lists) == 0 && (d.listTable.Name != "" || len(d.listTable.Sources)+len(d.Fetch) > 0) {
		f.Lists, written.Lists = make([]listKeys, 1), make([]map[string]unstable.RawMessage, 1)
	}
	for i, keys := range written.Lists {
		own := map[string]bool{"-": true}
		for key := range keys {
			own[strings.ToLower(key)] = true
		}
		inherit(&f.Lists[i].listTable, f.Defaults.listTable, own)
		inherit(&f.Lists[i].ListOptions, f.Defaults.ListOptions, own)
		f.Lists[i].listTable.Sources = slices.Clone(f.Lists[i].listTable.Sources)
	}
}

// inherit copies the fields whose keys are not among own.
func inherit[Keys any](to *Keys, from Keys, own map[string]bool) {
	for field, value := range reflect.ValueOf(to).Elem().Fields() {
		if !own[field.Tag.Get("toml")] {
			value.Set(reflect.ValueOf(from).FieldByIndex(field.Index))
		}
	}
}

package state

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

var spareEncodings = sync.Pool{New: func() any { return new([]byte) }}

// KeyOf returns the hash of every field of a plain value: one that is made of
// strings, integers, booleans, arrays, slices and structs. It panics on anything
// else, because what lies behind a pointer, map or function can change while
// the key stays the same.
//
// The walk is our own because encoding/json and encoding/gob silently leave out
// unexported fields, and json takes several times as long (BenchmarkKeyOf).
func KeyOf[Value any](value Value) Key {
	data := spareEncodings.Get().(*[]byte)
	defer spareEncodings.Put(data)
	*data = appendValue((*data)[:0], reflect.ValueOf(&value).Elem())
	return xxh3.Hash128(*data).Bytes()
}

// Snapshot is [KeyOf] for a value that may also hold maps, and interfaces that are
// nil. The key is of what the maps hold now.
func Snapshot[Value any](value Value) Key {
	return xxh3.Hash128(appendSnapshot(nil, reflect.ValueOf(&value).Elem())).Bytes()
}

func appendSnapshot(data []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Map:
		var entries [][]byte
		for key, value := range v.Seq2() {
			entries = append(entries, appendSnapshot(appendValue(nil, key), value))
		}
		slices.SortFunc(entries, bytes.Compare)
		return append(binary.AppendUvarint(data, uint64(len(entries))), slices.Concat(entries...)...)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			data = appendSnapshot(data, v.Field(i))
		}
		return data
	case kind == reflect.Interface && v.IsNil():
		return data
	}
	return appendValue(data, v)
}

// appendValue appends an encoding that no other value of the same type has.
func appendValue(data []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.String:
		return append(binary.AppendUvarint(data, uint64(v.Len())), v.String()...)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return binary.AppendVarint(data, v.Int())
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return binary.AppendUvarint(data, v.Uint())
	case reflect.Bool:
		if v.Bool() {
			return append(data, 1)
		}
		return append(data, 0)
	case reflect.Struct:
		for i := range v.NumField() {
			data = appendValue(data, v.Field(i))
		}
		return data
	case reflect.Slice:
		return appendElements(binary.AppendUvarint(data, uint64(v.Len())), v)
	case reflect.Array:
		return appendElements(data, v)
	}
	panic(fmt.Sprintf("state: a key cannot be made of a %s, which is not a plain value", v.Type()))
}

func appendElements(data []byte, v reflect.Value) []byte {
	if v.Len() > 0 && v.Index(0).Kind() == reflect.Uint8 {
		return append(data, v.Bytes()...)
	}
	for i := range v.Len() {
		data = appendValue(data, v.Index(i))
	}
	return data
}

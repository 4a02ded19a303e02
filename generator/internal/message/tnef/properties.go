package tnef

// The properties that are read (MS-OXPROPS).
const (
	pidBody               = 0x1000
	pidRTFCompressed      = 0x1009
	pidHTML               = 0x1013
	pidDisplayName        = 0x3001
	pidAttachData         = 0x3701
	pidAttachLongFilename = 0x3707
	pidAttachMimeTag      = 0x370E
	pidAttachContentID    = 0x3712
	pidInternetCodepage   = 0x3FDE

	firstNamed = 0x8000 // from here on, a name follows the ID
)

// The types whose values state their length, and the flag of a list of values.
const (
	typeObject  = 0x000D
	typeString8 = 0x001E
	typeString  = 0x001F
	typeBinary  = 0x0102
	multiple    = 0x1000
)

// fixedSizes are the bytes, with padding, of a value of each other type.
var fixedSizes = map[int]int{0x01: 4, 0x02: 4, 0x03: 4, 0x04: 4, 0x0A: 4, 0x0B: 4, 0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: 16}

type property struct {
	id, kind int
	value    []byte
}

// properties yields each value in a list of properties (section 2.1.3.4).
func (r *reader) properties(yield func(property) bool) {
	const guid, byString = 16, 1
	for left := r.uint32(); left > 0 && !r.failed; left-- {
		tag := r.uint32()
		p := property{id: tag >> 16 & 0xFFFF, kind: tag & 0xFFFF &^ multiple}
		if p.id >= firstNamed {
			if r.take(guid); r.uint32() == byString {
				r.counted()
			} else {
				r.uint32()
			}
		}
		size, isFixed := fixedSizes[p.kind]
		if !isFixed && p.kind != typeObject && p.kind != typeString8 && p.kind != typeString && p.kind != typeBinary {
			r.failed = true
		}
		values := 1
		if !isFixed || tag&multiple != 0 {
			values = r.uint32()
		}
		for ; values > 0 && !r.failed; values-- {
			if isFixed {
				p.value = r.take(size)
			} else {
				p.value = r.counted()
			}
			if !r.failed && !yield(p) {
				return
			}
		}
	}
}

// counted takes a length, so many bytes, and their padding to a multiple of four.
func (r *reader) counted() []byte {
	value := r.take(r.uint32())
	r.take(min(-len(value)&3, len(r.rest)))
	return value
}

package tnef

// preset is what the dictionary holds before the first byte (MS-OXRTFCP 2.1.2.1).
const preset = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript ` +
	`\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" +
	`\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// decompress undoes the compression of an RTF body, and reports whether it was whole.
// The format cannot make more than eight bytes of one.
func decompress(data []byte) (rtf []byte, ok bool) {
	const window, shortest = 4096, 2
	r := reader{rest: data}
	r.uint32()
	size, method := r.uint32(), string(r.take(4))
	r.uint32() // the checksum
	if method != "LZFu" {
		return r.rest, method == "MELA"
	}
	var dictionary [window]byte
	end := copy(dictionary[:], preset)
	put := func(c byte) {
		rtf, dictionary[end] = append(rtf, c), c
		end = (end + 1) % window
	}
	for flags, in := 1, r.rest; len(in) > 0; flags >>= 1 {
		if flags == 1 { // a byte tells what the next eight things are
			flags, in = int(in[0])|1<<8, in[1:]
		}
		if len(in) <= flags&1 {
			break
		}
		if flags&1 == 0 {
			put(in[0])
			in = in[1:]
			continue
		}
		from, length := int(in[0])<<4|int(in[1])>>4, int(in[1]&0xF)+shortest
		if in = in[2:]; from == end {
			return rtf, true
		}
		for i := range length {
			put(dictionary[(from+i)%window])
		}
	}
	return rtf, len(rtf) >= size
}

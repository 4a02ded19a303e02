// Package percent is percent-encoding (RFC 3986, section 2.1) with a chosen set
// of bytes left as they are.
//
// net/url has no such choice, and none of its fixed sets will do. PathEscape
// keeps "+", which S3 reads as a space, and ":", which makes a relative link
// look like a scheme. QueryEscape writes a space as "+", which mail clients show
// in a mailto link's subject, and encodes "@", which released URLs keep.
package percent

// A Set is the bytes that an encoding leaves as they are.
type Set [256]bool

// Keeping returns the set of ASCII letters, digits and the bytes of punctuation.
func Keeping(punctuation string) *Set {
	var set Set
	for _, c := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" + punctuation) {
		set[c] = true
	}
	return &set
}

// Keeps reports whether c is in the set.
func (set *Set) Keeps(c byte) bool { return set[c] }

// Encode returns s with every byte outside the set encoded.
func (set *Set) Encode(s string) string {
	for i := range len(s) {
		if !set[s[i]] {
			return string(set.Append(make([]byte, 0, len(s)+16), s))
		}
	}
	return s
}

// Append appends what Encode returns.
func (set *Set) Append(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; set[c] {
			dst = append(dst, c)
		} else {
			dst = AppendByte(dst, c)
		}
	}
	return dst
}

// AppendByte appends the encoding of c, for a caller whose choice depends on more than the byte.
func AppendByte(dst []byte, c byte) []byte {
	const digits = "0123456789ABCDEF"
	return append(dst, '%', digits[c>>4], digits[c&15])
}

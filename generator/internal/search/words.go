package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file and static/search/words.js must split text alike.
// testdata/words.json holds both to the same answers.

const (
	maxWord  = 200 // characters kept of a word
	maxTails = 32  // tails indexed of a word
)

// A syntax says which ASCII characters belong to words.
type syntax struct {
	joiner [256]bool // holds the parts of a word together
	lower  [256]byte // a word's character in lower case, else 0
}

var (
	prose = newSyntax("_")      // subjects and bodies: io_uring_enter is one word
	names = newSyntax("_./@+-") // addresses and file names: fs/io_uring.c is one word
)

func newSyntax(joiners string) *syntax {
	s := new(syntax)
	for _, c := range []byte("0123456789abcdefghijklmnopqrstuvwxyz" + joiners) {
		s.lower[c] = c
		s.lower[unicode.ToUpper(rune(c))] = c
	}
	for _, c := range []byte(joiners) {
		s.joiner[c] = true
	}
	return s
}

// tails calls yield with what remains of word from each of its later parts on:
// for io_uring_enter, uring_enter and enter. Any run of parts then starts the
// word or one of its tails, where a sorted dictionary finds it.
func (s *syntax) tails(word string, yield func(string)) {
	for i, n := 1, 0; i < len(word) && n < maxTails; i++ {
		if s.joiner[word[i-1]] && !s.joiner[word[i]] {
			yield(word[i:])
			n++
		}
	}
}

// A splitter cuts text into folded words. It keeps its buffers between texts.
type splitter struct {
	word   []byte
	length int  // of word, in characters
	alone  bool // word is a character of a script without spaces
	folded map[rune]string
}

// split calls yield with each word of text, in a buffer that the next reuses.
func (p *splitter) split(text string, s *syntax, yield func([]byte)) {
	for i := 0; i < len(text); {
		c := text[i]
		switch {
		case s.lower[c] != 0:
			p.ascii(c, s, yield)
			if i++; p.length > 0 {
				i += p.asciiRun(text[i:], s)
			}
		case c < utf8.RuneSelf:
			if p.length > 0 {
				p.end(s, yield)
			}
			i++
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			for _, r := range p.fold(r) {
				p.character(r, s, yield)
			}
			i += size
		}
	}
	p.end(s, yield)
}

// ascii takes an ASCII character that belongs to words. Of the joiners, only
// an underscore may start one.
func (p *splitter) ascii(c byte, s *syntax, yield func([]byte)) {
	if p.alone {
		p.end(s, yield)
	}
	if p.length > 0 || !s.joiner[c] || c == '_' {
		p.add(rune(s.lower[c]))
	}
}

// asciiRun takes the ASCII at the start of text that goes on with the word in hand,
// and returns its length. Nearly all mail passes through this loop.
func (p *splitter) asciiRun(text string, s *syntax) int {
	word, n := p.word, 0
	for end := min(len(text), maxWord-p.length); n < end && s.lower[text[n]] != 0; n++ {
		word = append(word, s.lower[text[n]])
	}
	p.word, p.length = word, p.length+n
	return n
}

// character takes one character of folded text.
func (p *splitter) character(r rune, s *syntax, yield func([]byte)) {
	switch {
	case r < utf8.RuneSelf && s.lower[r] != 0:
		p.ascii(byte(r), s, yield)
	case unicode.IsMark(r) || unicode.Is(jamoEndings, r):
		if p.length > 0 {
			p.add(r)
		}
	case unicode.IsLetter(r) || unicode.IsNumber(r):
		alone := unicode.Is(unspaced, r)
		if alone || p.alone {
			p.end(s, yield)
		}
		p.alone = alone
		p.add(r)
	default:
		p.end(s, yield)
	}
}

func (p *splitter) add(r rune) {
	if p.length < maxWord {
		p.word = utf8.AppendRune(p.word, r)
		p.length++
	}
}

// end yields the word in hand, unless it is nothing but joiners.
func (p *splitter) end(s *syntax, yield func([]byte)) {
	for _, c := range p.word {
		if !s.joiner[c] {
			yield(p.word)
			break
		}
	}
	p.word, p.length, p.alone = p.word[:0], 0, false
}

// plainLetters spells the letters that Unicode does not decompose.
var plainLetters = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

// fold returns r without case, width or accents. It takes one character at a
// time so that the browser can map words back to the text that it marks.
func (p *splitter) fold(r rune) string {
	folded, ok := p.folded[r]
	if !ok {
		folded = plainLetters.Replace(strings.Map(func(r rune) rune {
			if unicode.Is(ignored, r) {
				return -1
			}
			return unicode.ToLower(r)
		}, norm.NFKD.String(string(r))))
		if p.folded == nil {
			p.folded = map[rune]string{}
		}
		p.folded[r] = folded
	}
	return folded
}

var (
	// ignored are the soft hyphen, accents, Hebrew and Arabic vowel points,
	// zero-width joiners and variation selectors.
	ignored = &unicode.RangeTable{R16: []unicode.Range16{
		{Lo: 0x00ad, Hi: 0x00ad, Stride: 1},
		{Lo: 0x0300, Hi: 0x036f, Stride: 1},
		{Lo: 0x05b0, Hi: 0x05bd, Stride: 1},
		{Lo: 0x064b, Hi: 0x065f, Stride: 1},
		{Lo: 0x200c, Hi: 0x200d, Stride: 1},
		{Lo: 0xfe00, Hi: 0xfe0f, Stride: 1},
	}}
	// unspaced are the scripts in which each character counts as a word: Thai
	// and Lao, Burmese, Hangul, Khmer, kana and Han.
	unspaced = &unicode.RangeTable{
		R16: []unicode.Range16{
			{Lo: 0x0e00, Hi: 0x0eff, Stride: 1},
			{Lo: 0x1000, Hi: 0x109f, Stride: 1},
			{Lo: 0x1100, Hi: 0x115f, Stride: 1},
			{Lo: 0x1780, Hi: 0x17ff, Stride: 1},
			{Lo: 0x3000, Hi: 0x9fff, Stride: 1},
			{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
		},
		R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x3ffff, Stride: 1}},
	}
	// jamoEndings are the vowels and finals of a decomposed Hangul syllable.
	jamoEndings = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x1160, Hi: 0x11ff, Stride: 1}}}
)

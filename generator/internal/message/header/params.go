package header

import (
	"mime"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

// Token returns the first word of a MIME field in lower case: the media type, the
// disposition or the transfer encoding.
func Token(value string) string {
	value = strings.TrimLeft(value, "\"' ")
	if i := strings.IndexAny(value, "\"' ;,("); i >= 0 {
		value = value[:i]
	}
	return strings.ToLower(value)
}

// Params holds a MIME field's parameters, undecoded, by lower-case name.
type Params map[string]string

// ParseParams reads the parameters of an unfolded Content-Type or
// Content-Disposition value.
func ParseParams(value string) Params {
	if !strings.Contains(value, "=") {
		return nil
	}
	// Package mime, which go-message calls, drops RFC 2231 values that are not UTF-8,
	// as does enmime. One bad parameter loses it all of them.
	if isPlain(value) && !strings.ContainsAny(value, `*\`) {
		if _, params, err := mime.ParseMediaType(value); err == nil {
			return params
		}
	}
	params := Params{}
	for {
		before, after, found := strings.Cut(value, "=")
		if !found {
			return params
		}
		before = strings.TrimRight(before, " ")
		name := strings.ToLower(before[strings.LastIndexAny(before, " ;,")+1:])
		var v string
		v, value = cutValue(strings.TrimLeft(after, " "))
		if _, repeated := params[name]; !repeated {
			params[name] = v
		}
	}
}

// cutValue splits s after the parameter value that starts it.
func cutValue(s string) (value, rest string) {
	if strings.HasPrefix(s, `"`) {
		for i := 1; i < len(s); i++ {
			switch s[i] {
			case '\\':
				i++
			case '"':
				// Other backslashes are from a Windows path, and stay.
				return strings.ReplaceAll(strings.ReplaceAll(s[1:i], `\"`, `"`), `\\`, `\`), s[i+1:]
			}
		}
		s = s[1:]
	}
	// Without quotes it may still hold spaces, and may lack its semicolon.
	end, space := len(s), -1
	for i := 0; i < end; i++ {
		switch s[i] {
		case ';':
			end = i
		case ' ':
			space = i
		case '=':
			if space >= 0 && space < i-1 {
				end = space
			}
			space = -1
		}
	}
	return strings.TrimRight(s[:end], `" `), s[end:]
}

// Param decodes a parameter that holds text, from its RFC 2231 pieces if it has
// any, and else from encoded words, which RFC 2047 forbids here and Outlook sends.
func (d Decoder) Param(params Params, name string) string {
	if !params.mentions(name) {
		return ""
	}
	var joined []byte
	var label string
	add := func(key string) bool {
		if piece, ok := params[key+"*"]; ok {
			if parts := strings.SplitN(piece, "'", 3); len(parts) == 3 && len(joined) == 0 {
				label, piece = parts[0], parts[2]
			}
			joined = appendUnescaped(joined, piece, '%')
			return true
		}
		piece, ok := params[key]
		if key != name {
			joined = append(joined, piece...)
		}
		return ok
	}
	add(name)
	if len(joined) == 0 {
		add(name + "*0") // some mailers count from 1
		for n := 1; add(name + "*" + strconv.Itoa(n)); n++ {
		}
	}
	if len(joined) == 0 {
		return d.Text(params[name])
	}
	text, _ := charset.Decode(joined, label, d.Fallback)
	return Decoder{}.Text(text)
}

func (p Params) mentions(name string) bool {
	for key := range p {
		if strings.HasPrefix(key, name) {
			return true
		}
	}
	return false
}

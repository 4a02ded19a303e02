package redact

import (
	"regexp"
	"strings"
)

// Pipermail writes "user at host", in the list's language, wherever it finds an
// address, and replies quote that. People and HTML have spellings of their own.
var spellings = []string{
	"&#64;", "&#064;", "&#x40;", "&commat;", "＠", " @ ",
	" [at] ", "[at]", " (at) ", "(at)", " [AT] ", "[AT]", " (AT) ", "(AT)",
	"(a)", " (a) ", "{at}", " {at} ", "<at>", " <at> ", "_at_", " _at_ ", "(@)", "[@]",
	" at ", " AT ", " en ", " a ", " à ", " em ", " op ", " w ", " på ", " na ", " bei ", " chez ", " arroba ", " на ", " в ", " στο ",
}

// Code has these spellings too, as in "if(a)x.name" and "width=40em.x".
var (
	doubtfulSpellings = map[string]bool{"(a)": true, " (a) ": true, "=40": true, `\@`: true, "@@": true, "_at_": true}
	keywords          = wordSet("if for while switch sizeof return")
)

// spelledAt returns the length of the spelling of "@" that ends s, or 0.
func spelledAt(s string) int {
	if s != "" && strings.IndexByte(" ;])}>_\xa0", s[len(s)-1]) >= 0 {
		for _, spelling := range spellings {
			if strings.HasSuffix(s, spelling) {
				return len(spelling)
			}
		}
	}
	return 0
}

// isSpelledAddress tells "mira at example.org" from "look at example.org", where
// word is the "at".
func (c candidate) isSpelledAddress(s, word string) bool {
	local, domain, after := s[c.start:c.at], s[c.domain:c.end], s[c.end:]
	if c.isBracketed(s) {
		return true
	}
	if !isPublic(domain) || strings.HasPrefix(domain, "www.") || strings.HasPrefix(after, "@") {
		return false
	}
	if len(after) > 1 && (after[0] == '/' || after[0] == ':' && '0' <= after[1] && after[1] <= '9') {
		return false // a link, or a file and line
	}
	if c.isCode(s) {
		return false
	}
	if strings.ContainsAny(local, "._+0123456789") || strings.HasSuffix(s[:c.start], "mailto:") {
		return true
	}
	if word == "at" || word == "AT" || word == "en" {
		return !wordsBeforeAt[strings.ToLower(local)]
	}
	// The other words are too common to go by alone.
	if runOnSentence.MatchString(domain) {
		return false
	}
	lead := strings.TrimRight(s[max(0, c.start-8):c.start], " >")
	return lead == "" || strings.HasSuffix(lead, "\n") || strings.HasSuffix(lead, ":") || strings.HasSuffix(lead, ",") || strings.HasPrefix(after, " (")
}

// runOnSentence matches the like of "todos.Me" in "Saludos a todos.Me pregunto".
var runOnSentence = regexp.MustCompile(`^\p{Ll}+\.\p{Lu}\p{Ll}$`)

// isCode tells "Error en plot.new()" from "mira en example.es(Mira)".
func (c candidate) isCode(s string) bool {
	local, domain, after := s[c.start:c.at], s[c.domain:c.end], s[c.end:]
	switch {
	case traditionalEndings[strings.ToLower(domain[strings.LastIndexByte(domain, '.')+1:])]:
		return false
	case strings.HasPrefix(after, "()"), complaints[strings.ToLower(local)] && (strings.HasPrefix(after, "(") || !isUsual(domain)):
		return true
	case strings.ContainsAny(local, "._+0123456789"):
		return false
	}
	return isCall(after) || !isUsual(domain) && isDefined(domain, s[max(0, c.start-maxDistance):min(len(s), c.end+maxDistance)])
}

// maxDistance is how far from a name its definition is sought.
const maxDistance = 2000

// isDefined reports whether text assigns to name, as R does.
func isDefined(name, text string) bool {
	return strings.Contains(text, name+" <- ") || strings.Contains(text, name+"<-")
}

// arguments matches the start of brackets that hold code, and not a name or a remark.
var arguments = regexp.MustCompile(`^\((?:\)|\pL[,)]|["']|[\w.]{1,40} ?[=$(\[~])`)

func isCall(after string) bool { return strings.HasPrefix(after, "(") && arguments.MatchString(after) }

// complaints holds the words with which programs say where they failed.
var complaints = wordSet("error errores warning aviso avisos advertencia erro erreur errore fehler fout fails failed falla fallo")

// wordsBeforeAt holds words that come before "at" or "en" and a site's or file's name.
var wordsBeforeAt = wordSet(`look looks looked looking available found hosted is are was were be it them this that one here there
	up out over online site page website account located published posted archived archive archives mirror repo repository
	tree bug folks people guys point points pointing pointed starting stored kept lives live running and or not only also
	está están disponible disponibles publicado publicada buscar busca buscando ver que como y o`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

package pipermail

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A spelling is what an archiver wrote for "@": " at ", " en " or "(a)". It may
// also be what the author wrote, so it is restored only where nothing else fits.
type spelling string

// A place is one use of a spelling, with the rest of its line.
type place struct {
	before, left, right, after string // left and right are the words that touch it
	file                       string // whose diff the line is in, quoted or not
}

// maxContext bounds how much of a line is read on each side of a place, and
// maxPlaces those in a text that is mended at all.
const maxContext, maxPlaces = 300, 50000

// restore returns text with the "@" put back wherever that is certain.
func (s spelling) restore(text string) string {
	if places := strings.Count(text, string(s)); places == 0 || places > maxPlaces {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	file, binary := "", false
	for line := range strings.Lines(text) {
		unquoted := strings.TrimLeft(line, "> ")
		if name, ok := strings.CutPrefix(unquoted, "+++ "); ok && !strings.HasPrefix(name, "/dev/null") {
			file = fileInHeader(name)
		} else if name, ok := strings.CutPrefix(unquoted, "--- "); ok {
			file = fileInHeader(name)
		} else if line == "-- \n" || strings.IndexByte(" \t\n>+-@\\", line[0]) < 0 {
			file = ""
		}
		binary = binary || line == "GIT binary patch\n"
		if strings.Contains(line, string(s)) {
			if mended := strings.ReplaceAll(line, string(s), "@"); binary && isBase85(mended) {
				line = mended
			} else {
				line = s.restoreLine(line, file)
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

// isBase85 reports whether line is of a binary patch, and as long as its first letter says.
func isBase85(line string) bool {
	size := 1 + strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", line[0])
	return size > 0 && len(line) == 1+(size+3)/4*5+1 && !strings.Contains(line, " ")
}

func fileInHeader(rest string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(rest), "\t")
	return name
}

func (s spelling) restoreLine(line, file string) string {
	if twice := string(s + s); strings.Contains(line, twice) {
		if mended := strings.Replace(line, twice, "@@", 2); spacedHunkHeader.MatchString(mended) {
			line = spacedHunkHeader.ReplaceAllString(mended, "$1@@ $2 @@")
		}
	}
	out := make([]byte, 0, len(line))
	for {
		before, after, found := strings.Cut(line, string(s))
		if out, line = append(out, before...), after; !found {
			return string(out)
		}
		before, after = string(out[max(0, len(out)-maxContext):]), strings.TrimRight(after[:min(len(after), maxContext)], "\n")
		p := place{before: strings.TrimRightFunc(before, isLocalChar), after: strings.TrimLeftFunc(after, isDomainChar), file: file}
		p.left, p.right = before[len(p.before):], after[:len(after)-len(p.after)]
		if p.left != "" && p.right != "" && s.isCertain(p) {
			out = append(out, '@')
		} else {
			out = append(out, s...)
		}
	}
}

var (
	spacedHunkHeader = regexp.MustCompile(`^([> ]*)@@ +(-[\d,]+ \+[\d,]+) +@@`)

	// These match what stands before the word to the left of a place.
	inAddressField = regexp.MustCompile(`(?i)^[>|+#*/\s-]*(?:[\w-]+-(?:by|to)|from|to|b?cc|sender|author|maintainer|e-?mail|message-id|references|[mlr])` +
		`:(?:\s*|.*[<(,;"]\s*|.*\s\w+:)$`)
	inArchiveLink = regexp.MustCompile(`(?i)(?:^[>\s]*(?:link|closes):\s*<?https?://|https?://(?:lore\.kernel\.org|lkml\.kernel\.org|patch\.msgid\.link|(?:www\.)?mail-archive\.com)/)\S*$`)
	beforeNode    = regexp.MustCompile(`(?:^[>+\s-]*|@@ |[\w-]+:\s*|/delete-node/\s+)(?:[\w-]+,)?$`)
	inNodePath    = regexp.MustCompile(`(?:^|[\s"{=(])/(?:[\w@,.+-]+/)*(?:[\w-]+,)?$`)
	refersToNode  = regexp.MustCompile(`(?:= "|/delete-node/\s+)$`)
	inDiffHeader  = regexp.MustCompile(`^[> ]*(?:diff --git |--- [ab]/|\+\+\+ [ab]/|rename (?:from|to) | ?(?:create|delete) mode \d+ )`)

	// These match the word to its right, or what follows that.
	isHost       = regexp.MustCompile(`^[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\.?$`).MatchString
	isUnit       = regexp.MustCompile(`^(?:0x)?[[:xdigit:]]+(?:\.[[:xdigit:]])?$`).MatchString
	endsAddress  = regexp.MustCompile(`^(?:\s*$|[<>),;"\]]|\s+[<(#\[])`).MatchString
	endsName     = regexp.MustCompile(`^(?:,[[:xdigit:]]+)*(?:[";}]|:\d+n8)`).MatchString
	goesOnInPath = regexp.MustCompile(`^(?:,[[:xdigit:]]+)*/[a-z]`).MatchString
	opensNode    = regexp.MustCompile(`^(?:,[[:xdigit:]]+)*\s*\{`).MatchString
)

// Languages in which a line may start with "@", and those of device trees.
var (
	decorated   = strings.Fields(".py .pyi .java .kt .groovy .scala .ts .js .m .h .swift .css .scss .texi .texinfo .bib .bat")
	deviceTrees = strings.Fields(".dts .dtsi .dtso .its")
)

func (s spelling) isCertain(p place) bool {
	extension := path.Ext(p.file)
	if strings.Trim(p.before, "> ") == "" && (p.left == "+" || p.left == "-") {
		// The archivers take a diff's column for a word.
		startsWord := p.file != "" && isAlphanumeric(rune(p.right[0]))
		return startsWord && (s == hyperKittyAt || slices.Contains(decorated, extension) &&
			(p.after == "" || p.after[0] == '(' || p.after[0] == '{' || extension != ".py" && extension != ".java"))
	}
	if s == hyperKittyAt {
		// Code has f(a)+1, f(a).b and if(a)go(), but hardly a call that runs into a word.
		// Prose has clause 2(a)i.
		isCode := slices.Contains([]string{"if", "while", "switch"}, strings.TrimLeft(p.left, "+-")) || strings.HasSuffix(p.before, "define ")
		isClause := strings.Trim(p.left, "0123456789.") == "" && len(strings.TrimRight(p.right, ".")) <= 3
		return isAlphanumeric(rune(p.right[0])) && (isHost(p.right) && endsAddress(p.after) || !isCode && !isClause)
	}
	if p.file != "" && strings.HasSuffix(p.left, "-") && strings.Trim(p.left, "+-") != "" && !strings.HasSuffix(p.left, "--") {
		return true // kiln-@VERSION@
	}
	if isHost(p.right) {
		enclosed := p.before != "" && p.after != "" && slices.Contains([]string{"<>", "()", `""`}, p.before[len(p.before)-1:]+p.after[:1])
		if p.file != "" && enclosed && hasRealEnding(p.right) || endsAddress(p.after) && inAddressField.MatchString(p.before) {
			return true
		}
	}
	return isUnit(p.right) && p.isNode() || p.isName()
}

// isNode reports whether p is in the name of a device tree's node, such as uart@1000.
func (p place) isNode() bool {
	if opensNode(p.after) && beforeNode.MatchString(p.before) {
		return true
	}
	if slices.Contains(deviceTrees, path.Ext(p.file)) && endsName(p.after) && refersToNode.MatchString(p.before) {
		return true
	}
	return inNodePath.MatchString(p.before) && (goesOnInPath(p.after) || p.file != "" && endsName(p.after))
}

// isName reports whether p is in a Message-ID, in a link to one, or in the name of a changed file.
func (p place) isName() bool {
	inField := strings.HasSuffix(p.before, "<") && strings.HasPrefix(p.after, ">") && inAddressField.MatchString(p.before)
	isLink := strings.HasSuffix(p.before, "/") && inArchiveLink.MatchString(p.before) &&
		(isHost(p.right) || strings.HasPrefix(p.after, "/") || p.after == "" && strings.ContainsAny(p.left, "0123456789") && strings.ContainsAny(p.left, ".-"))
	return inField || isLink || inDiffHeader.MatchString(p.before) && strings.HasSuffix(p.before, "/")
}

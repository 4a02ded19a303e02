package charset

import (
	"cmp"
	"strings"
)

// A site.toml may spell its charset in these ways, which neither of x/text's
// indexes knows. They were released, and so they stay.
var (
	respell   = strings.NewReplacer("_", "-", "latin-", "latin", "win-", "windows-", "cp-", "cp", "windows1", "windows-1", "win1", "windows-1")
	spellings = map[string]string{
		"646": "utf-8", "cp65001": "utf-8", "utf-32": "utf-8", "utf-32be": "utf-8", "utf-32le": "utf-8",
		"utf7": "utf-7", "unicode-2-0-utf-7": "utf-7", "csunicode11utf7": "utf-7", "hz": "hz-gb-2312", "csiso2022kr": "iso-2022-kr",
		"cp936": "gbk", "ms936": "gbk", "euc-cn": "gbk", "cp932": "shift_jis", "eucjp": "euc-jp", "cp950": "big5", "big-5": "big5",
		"cp949": "euc-kr", "ms949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr", "ks-c-5601": "euc-kr",
		"iso-2022-jp-1": "iso-2022-jp", "iso-2022-jp-2": "iso-2022-jp", "iso-2022-jp-3": "iso-2022-jp",
		"cp50220": "iso-2022-jp", "cp50221": "iso-2022-jp", "cp874": "windows-874", "macroman": "macintosh",
	}
)

// standardName returns the name that the indexes may have for a lower-case label.
func standardName(label string) string {
	label = respell.Replace(strings.TrimPrefix(label, "x-"))
	return cmp.Or(spellings[label], label)
}

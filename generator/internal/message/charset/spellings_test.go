package charset

import "testing"

func TestReleasedSpellings(t *testing.T) {
	for label, want := range map[string]string{
		"cp932": "shift_jis", "CP949": "euc-kr", "ks_c_5601": "euc-kr", "latin-1": "windows-1252",
		"win-1251": "windows-1251", "euc_jp": "euc-jp", "x-macroman": "macintosh", "koi8_r": "koi8-r",
	} {
		if c := lookup(label); c == nil || c.name != want {
			t.Errorf("%s is read as %+v, want %s", label, c, want)
		}
	}
	for label := range spellings {
		if lookup(label) == nil {
			t.Errorf("%s is refused", label)
		}
	}
}

package message

import (
	"slices"
	"strings"
	"testing"
)

func TestWrappedPost(t *testing.T) {
	const (
		list    = "List-Post: <mailto:kiln@lists.example.org>\nFrom: Mira via Kiln <kiln@lists.example.org>\n"
		cc      = "Cc: Mira <mira@example.org>\n"
		subject = "Subject: [Kiln] Shelves\n"
		byList  = "Message-ID: <mailman.1@example.org>\n"
		byMira  = "Message-ID: <2@example.org>\n"
		part    = "Content-Type: message/rfc822\n\n"
		post    = "From: Mira <mira@example.org>\nSubject: Shelves\nMessage-ID: <1@example.org>\nIn-Reply-To: <0@example.org>\n"
	)
	for name, c := range map[string]struct{ raw, text string }{
		"bare":              {list + cc + subject + byMira + part + post + "\na", "a\n"},
		"no trace":          {list + subject + byList + part + post + "\na", "a\n"},
		"notice and footer": {list + cc + subject + byList + mixed(multipart("related", "\nWrapped.", part+post+"\na"), "\n"+mailmanFooter), "a\n\n" + mailmanFooter},
		"not rewritten":     {"From: Mira <mira@example.org>\n" + subject + part + post + "\na", ""},
		"another subject":   {list + cc + "Subject: Fwd: Shelves\n" + part + post + "\na", ""},
		"another author":    {list + cc + subject + part + strings.Replace(post, "mira@", "tobin@", 1) + "\na", ""},
		"with a comment":    {list + cc + subject + byMira + mixed("\nAgain:", part+post+"\na"), ""},
	} {
		m := parse(c.raw)
		if c.text == "" {
			if m.Wrapped || !strings.Contains(m.Text, "Forwarded message") || m.FormerIDs != nil {
				t.Errorf("%s: a forward was taken for a wrapper: %q", name, m.Text)
			}
		} else if m.Text != c.text || m.From != (Address{"Mira", "mira@example.org"}) ||
			!slices.Equal(m.FormerIDs, []string{"1@example.org"}) || !slices.Equal(m.References, []string{"0@example.org"}) {
			t.Errorf("%s: got %+v", name, m)
		}
	}
	if !parse(list + cc + subject + part + post + "X-No-Archive: yes\n\na").NoArchive {
		t.Error("the post's X-No-Archive was not heeded")
	}
}

func TestStrayBlankLine(t *testing.T) {
	const from, subject, id = "From: a@example.org\n", "Subject: b\n", "Message-ID: <1@example.org>\n"
	for raw, joined := range map[string]bool{
		"X-A: 1\n\n" + from + subject + id:                     true,
		"X-A: 1\n\n\nX-B: 2\n\n" + from + subject:              true,
		"Received: by a;\n\n 2 Jan 2020\n" + from + subject:    true,
		from + "\nX-A: 1\n" + subject + id:                     true,
		from + "\n" + from + subject + id:                      false,
		id + "\n" + from + subject:                             false,
		"X-A: 1\n\n" + from + subject + "and so it went on.\n": false,
		from + "\n" + subject:                                  false,
	} {
		m := parse(raw + "\nc")
		if got := m.Text == "c\n" && m.Subject == "b" && len(m.FormerIDs) == 1; got != joined {
			t.Errorf("%q gives %+v", raw, m)
		}
	}
}

func TestOverlongIDIsReported(t *testing.T) {
	m := parse("Message-ID: <" + strings.Repeat("a", 5000) + "@example.org>\n\nb")
	if !strings.HasSuffix(m.ID, "@threadpress.invalid") || kinds(m) != idTooLong {
		t.Errorf("the ID is %.50q, and the problems %q", m.ID, kinds(m))
	}
}

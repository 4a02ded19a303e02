package gitam

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// All mail in these tests is invented.
const (
	byAda     = "From: Ada <ada@example.org>\n"
	viaList   = "From: Ada via Kiln <kiln@lists.example.org>\nReply-To: Ada <ada@example.org>\nList-Post: <mailto:kiln@lists.example.org>\n"
	subject   = "Subject: [PATCH] Fire hotter\nDate: Mon, 2 Mar 2026 10:00:00 +0000\nMessage-ID: <1@example.org>\n"
	signed    = "Signed-off-by: Ada <ada@example.org>\n"
	reviewed  = "Reviewed-by: Zoë <zoe@example.org>\n"
	glaze     = "The glaze needs it.\n\n"
	coneHunk  = "diff --git a/cone b/cone\n--- a/cone\n+++ b/cone\n@@ -1 +1 @@\n-six\n"
	coneDiff  = coneHunk + "+ten\n"
	conePatch = glaze + signed + "---\n" + coneDiff
)

func inBase64(text string) string {
	return "Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(text)) + "\n"
}

func withAttachments(text string, files ...string) string {
	mail := "Content-Type: multipart/mixed; boundary=b\n\n--b\n\n" + text
	for _, file := range files {
		mail += "\n--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename=a.patch\n" + inBase64(file)
	}
	return mail + "--b--\n"
}

func TestMailThroughGitAm(t *testing.T) {
	r := testenv.NewRepo(t)
	r.Commit("Start", "cone", "six\n")
	r.Commit("Keep a log", "log", "cold\n\n")
	r.Git("tag", "start")
	const ada = "Ada <ada@example.org>: Fire hotter\n\n"
	const usual = ada + glaze + signed + reviewed
	for name, c := range map[string]struct{ from, rest, log, file string }{
		"plain":            {byAda, "\n" + conePatch, usual, "ten\n"},
		"base64":           {byAda, inBase64(conePatch), usual, "ten\n"},
		"CRLF in transit":  {byAda, inBase64(strings.ReplaceAll(conePatch, "\n", "\r\n")), usual, "ten\n"},
		"CRLF in the file": {byAda, inBase64(glaze + signed + "---\n" + coneHunk + "+ten\r\n"), usual, "ten\r\n"},
		"quoted-printable": {byAda, "Content-Transfer-Encoding: quoted-printable\n\n" + glaze + signed + "---\n" + coneHunk + "+t=\nen=3D\n", usual, "ten=\n"},
		"Latin-1": {
			byAda, "Content-Type: text/plain; charset=ISO-8859-1\n\nFor caf\xe9 cups.\n\n" + signed + "---\n" + coneHunk + "+1285\xb0\n",
			ada + "For café cups.\n\n" + signed + reviewed, "1285\xb0\n",
		},
		"Latin-1 under a bad header": {
			byAda, "Content-Type: multipart/mixed; junk; boundary=b\n\n--b\nContent-Type: text/plain;\ncharset=latin1\n\n" +
				glaze + signed + "---\n" + coneHunk + "+1285\xb0\n\n--b--\n", usual, "1285\xb0\n",
		},
		"flowed": {
			byAda, "Content-Type: text/plain; format=flowed\n\nThe glaze \nneeds it.\n\n" + signed + "---\n" +
				"diff --git a/cone b/cone\n--- a/cone\n+++ b/cone\n@@ -1 +1,2 @@\n+ten or \nso\n  six\n", usual, "ten or so\nsix\n",
		},
		"flowed, ending in context": {
			byAda, "Content-Type: text/plain; format=flowed\n\n" + glaze + signed + "---\n" +
				"--- a/log\n+++ b/log\n@@ -1,2 +1,2 @@\n-cold\n+hot\n\n", usual, "six\n",
		},
		"signed": {
			byAda, "Content-Type: multipart/signed; boundary=b\n\n--b\n" + inBase64(conePatch) + "--b\nContent-Type: application/pgp-signature\n\nxyz\n--b--\n",
			usual, "ten\n",
		},
		"From in the body":  {byAda, "\nFrom: Bo <bo@example.org>\n\n" + conePatch, "Bo <bo@example.org>: Fire hotter\n\n" + glaze + signed + reviewed, "ten\n"},
		"From in the prose": {byAda, "\nSee:\nFrom now on.\n---\n" + coneDiff, ada + "See:\nFrom now on.\n\n" + reviewed, "ten\n"},
		"no ---":            {byAda, "\n" + glaze + signed + "\n cone | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n\n" + coneDiff, usual, "ten\n"},
		"no message":        {byAda, "\n" + coneDiff, ada + reviewed, "ten\n"},
		"already there":     {byAda, "\n" + glaze + reviewed + signed + "---\n" + coneDiff, ada + glaze + reviewed + signed, "ten\n"},
		"rewritten From":    {viaList, "\n" + conePatch, usual, "ten\n"},
		"attached diff":     {byAda, withAttachments(glaze+signed+"\n-- \nAda\n", "a log\n", coneDiff), usual, "ten\n"},
		"attached diffs":    {byAda, withAttachments(glaze+signed, coneDiff, strings.Replace(coneHunk, "six", "ten", 1)+"+two\n"), usual, "two\n"},
		"attached commit": {
			byAda, withAttachments("Here it is.\n", "From 0123 Mon Sep 17 00:00:00 2001\nFrom: Bo <bo@example.org>\nSubject: [PATCH] Use cone ten\n\n"+conePatch),
			"Bo <bo@example.org>: Use cone ten\n\n" + glaze + signed + reviewed, "ten\n",
		},
	} {
		raw := []byte(c.from + subject + "MIME-Version: 1.0\n" + c.rest)
		mail := Mail(raw, message.Parse(raw, message.Options{}), []string{strings.TrimSpace(reviewed)})
		r.Git("checkout", "-q", "start")
		r.Write("mbox", string(mbox.Append(nil, mail, time.Time{})))
		r.Git("am", "mbox")
		if log, file := r.Git("log", "-1", "--format=format:%an <%ae>: %B"), r.Git("show", "HEAD:cone"); log != c.log || file != c.file {
			t.Errorf("%s: got %q and %q\nwant %q and %q", name, log, file, c.log, c.file)
		}
	}
}

func TestWithoutTrailers(t *testing.T) {
	rest := subject + inBase64(conePatch)
	for from, want := range map[string]string{
		byAda:                            byAda,
		"From: ada@example.org (Ada)\n":  "From: ada@example.org (Ada)\n",
		"From: ada at example.org (A)\n": "From: \"A\" <ada@example.org>\n",
		viaList:                          "From: \"Ada\" <ada@example.org>\n" + viaList[strings.Index(viaList, "Reply-To"):],
	} {
		raw := []byte(from + rest)
		if got := Mail(raw, message.Parse(raw, message.Options{}), nil); string(got) != want+rest {
			t.Errorf("got\n%s\nwant\n%s", got, want+rest)
		}
	}
}

func FuzzMail(f *testing.F) {
	f.Add([]byte(viaList + subject + "\n" + conePatch))
	f.Add([]byte(byAda + subject + withAttachments(glaze, byAda+subject+"\n"+conePatch)))
	f.Fuzz(func(t *testing.T, raw []byte) {
		const trailer = "Tested-by: Cy <cy@example.org>"
		mail := Mail(raw, message.Parse(raw, message.Options{}), []string{trailer})
		_, body, _ := bytes.Cut(mail, []byte("\n\n"))
		if decoded, err := base64.StdEncoding.DecodeString(string(body)); err == nil {
			body = decoded
		}
		if !bytes.Contains(bytes.ToLower(body), []byte(strings.ToLower(trailer))) {
			t.Fatalf("no trailer in %q", mail)
		}
	})
}

func TestInlineSignatureIsTakenOff(t *testing.T) {
	raw := []byte("From: Mira <mira@example.org>\nSubject: [PATCH] t\n\n-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\n" +
		"Why.\n- ---\n- --- a/f\n+++ b/f\n@@ -1 +1 @@\n- -a\n+b\n-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----\n")
	_, body, _ := bytes.Cut(Mail(raw, message.Parse(raw, message.Options{}), nil), []byte("\n\n"))
	if got, want := strings.TrimSpace(string(body)), "Why.\n\n---\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeaderSignatures(t *testing.T) {
	const dkim, patatt = "DKIM-Signature: v=1;\n\tb=AAAA\n", "X-Developer-Signature: v=1; b=AAAA\n"
	raw := []byte(dkim + byAda + patatt + subject + "\n" + conePatch)
	m := message.Parse(raw, message.Options{})
	if got, want := string(Mail(raw, m, nil)), byAda+patatt+subject+"\n"+conePatch; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := string(Mail(raw, m, []string{reviewed})); !strings.HasPrefix(got, byAda+subject) {
		t.Errorf("a signature outlived the body that it signs:\n%s", got)
	}
}

package pipermail

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"
)

const (
	identified = "From: mira at example.org (Mira)\nSubject: Curve\nMessage-ID: <a@example.org>\n\n"

	sentPatch = `Signed-off-by: Mira <mira@kiln.invalid>
Reviewed-by: tobin@example.org
Cc: stable@example.org # 6.1
> Cc: ilse@example.org, "O" <o@example.org>
Message-Id: <20240301.1@kiln>
Link: https://lists.example.org/r/20240301.1-1-mira@example.org
---
--- a/board.dts
+++ b/board.dts
@@ -1,3 +1,3 @@ bus@0,1 {
 	serial0 = "/soc@0/uart@1000";
-	uart@1000 {
+	console: uart@fe00a000 {
+	/delete-node/ flash@0;
> +	pci@1,0 {
--- a/ramp.py
+++ b/ramp.py
@@ -1 +1,2 @@
+@functools.cache
+author = "mira@example.org"
+L:	kiln@example.org
+name = kiln-@VERSION@
GIT binary patch
literal 8
Hc$a1@b2XYZ

`
	// Authors write all this themselves.
	sentProse = `Look at example.org, or at 1000 {sic}. It is in /var/log at 10:30.
From: the manual at example.org
- at once
f(a)+1, f(a).b, clause 2(a)ii
--- a/ramp.py
+++ b/ramp.py
@@ -1 +1,2 @@
+ at the start of a line
+# crashed at 1000
+#define twice(a)a+a
+if(a)go();
`
)

// obscure changes text as both archivers do.
func obscure(text, at string) string {
	return regexp.MustCompile(`([-+,.\w]+)@([-+.\w]+)`).ReplaceAllString(text, "${1}"+at+"${2}")
}

func TestRestorePipermail(t *testing.T) {
	for _, at := range []string{" at ", " en ", " a bildua "} {
		head := strings.Replace(identified, " at ", at, 1)
		want := strings.Replace(identified, " at ", "@", 1) + sentPatch + sentProse
		if got := string(Restore([]byte(head+obscure(sentPatch, at)+sentProse), false)); got != want {
			t.Errorf("with %q, got\n%s", at, got)
		}
	}
}

func export(encoding, text string) string {
	return "From: Mira <mira@example.org>\nTo: kiln@example.org\nSubject: Curve\nDate: Fri, 01 Mar 2024 10:00:00 +0000\nMessage-ID: <a@example.org>\n" +
		"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"===============12==\"\n\n--===============12==\n" +
		"Content-Type: text/plain; charset=\"utf-8\"\nContent-Transfer-Encoding: " + encoding + "\n\n" + text +
		"\n--===============12==\nContent-Type: text/plain\n\nattached(a)example.org\n--===============12==--\n"
}

func TestRestoreHyperKitty(t *testing.T) {
	sent := sentPatch + sentProse
	text := obscure(sent, "(a)")
	for encoding, body := range map[string]string{
		"7bit":             text,
		"base64":           base64.StdEncoding.EncodeToString([]byte(text)),
		"quoted-printable": strings.NewReplacer("=", "=3D", "(a)", "(=\na)").Replace(text),
	} {
		if got := string(Restore([]byte(export(encoding, body)), false)); got != export("8bit", sent) {
			t.Errorf("from %s, got\n%s", encoding, got)
		}
	}
}

func TestRestoreHunkHeader(t *testing.T) {
	for _, s := range []spelling{" at ", hyperKittyAt} {
		if got := s.restore(strings.ReplaceAll("> @@ -1,2 +1 @@ main\n", "@", string(s))); got != "> @@ -1,2 +1 @@ main\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestRestoreLeavesOtherMail(t *testing.T) {
	for name, msg := range map[string]string{
		"delivered":        "Received: by example.org\n" + export("7bit", "uart(a)1000 {\n"),
		"a script's":       export("7bit", "uart(a)1000, says mira@example.org\n"),
		"plain":            "From: Mira <mira@example.org>\nMessage-ID: <a@example.org>\n\nuart at 1000 {\nAcked-by: T <t at example.org> <t(a)example.org>\n",
		"not obscured":     strings.Replace(identified, " at ", "@", 1) + "uart at 1000 {\n",
		"permalink a hash": heading + "uart at 1000 {\n",
	} {
		if got := string(Restore([]byte(msg), false)); got != msg {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

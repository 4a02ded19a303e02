package source

import (
	"archive/tar"
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mailman is a server's folder. A file stands for each link in public/.
var mailman = files{
	"archives/public/dev":                    "",
	"archives/private/dev/2020-January.txt":  both,
	"archives/private/dev.mbox/dev.mbox":     mailbox(first, other),
	"archives/private/board/2020q1.txt.gz":   packed("gzip", mailbox(other)),
	"archives/private/board.mbox/board.mbox": mailbox(other),
	"archives/private/staff.mbox/staff.mbox": mailbox(other),
	"lists/board/digest.mbox":                mailbox(other),
}

func TestMailmansPrivateMailIsNotRead(t *testing.T) {
	const private, mbox = "private list not read", "Mailman's own mbox not read"
	dir := mailman.write(t)
	for _, below := range []string{".", "archives", "archives/private"} {
		scanPath(t, filepath.Join(dir, below)).want(t, []string{first, second}, private, mbox, private)
	}
	scanWith(t, newStore(t, mailman.zip()), "-").want(t, []string{first, second}, private, mbox, private)
	scanPath(t, filepath.Join(dir, "archives/private/board")).want(t, []string{other})
	scanPath(t, files{"private/notes": first}.write(t)).want(t, []string{first})

	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	check(w.WriteHeader(&tar.Header{Name: "public/dev", Typeflag: tar.TypeSymlink, Linkname: "/var/lib/mailman/archives/private/dev"}))
	check(w.Flush())
	packed.WriteString(files{"private/dev/2020.txt": both, "private/board/2020.txt": mailbox(other)}.tar())
	scanWith(t, newStore(t, packed.String()), "-").want(t, []string{first, second}, private)
}

func TestListsIn(t *testing.T) {
	dir := mailman.write(t)
	private := filepath.Join(dir, "archives", "private")
	want := []ListFolder{
		{Path: filepath.Join(private, "board"), Pipermail: true, Private: true, Mbox: filepath.Join(private, "board.mbox", "board.mbox")},
		{Path: filepath.Join(private, "dev"), Pipermail: true, Mbox: filepath.Join(private, "dev.mbox", "dev.mbox")},
	}
	lists, rest, err := ListsIn(dir)
	if err != nil || !slices.Equal(lists, want) || !slices.Equal(rest, []string{filepath.Join(private, "staff.mbox")}) {
		t.Errorf("got %+v, %q, %v", lists, rest, err)
	}
	if got := Merged([]string{want[0].Path, want[1].Path}); !strings.HasSuffix(got, "would be published: board") {
		t.Errorf("got %q", got)
	}
}

func TestSeveralListsInOneSourceWarn(t *testing.T) {
	want := []string{first, second}
	scanPath(t, files{"dev/2020-May.txt": mailbox(first), "users/2020-May.mbox": mailbox(second)}.write(t)).want(t, want, MergedLists)
	for _, one := range []files{
		{"2019/2019-May.txt": mailbox(first), "2020/2020-May.txt": mailbox(second)},
		{"from-a.example.org/2019-May.txt": mailbox(first), "from-b.example.org/2020-May.txt": mailbox(second)},
		{"a/dev/2019-May.txt": mailbox(first), "b/dev/2020-May.txt": mailbox(second)},
		{"a/2019.mbox": mailbox(first), "b/2020.mbox": mailbox(second)},
	} {
		scanPath(t, one.write(t)).want(t, want)
	}
}

func TestGoogleTakeout(t *testing.T) {
	const envelope = "From 28668125511680@xxx Thu Jan 02 03:04:05 +0000 2020\n"
	topics := strings.ReplaceAll(envelope+mail(1, "One.\n")+"\n"+envelope+second, "\n", "\r\n")
	const members = "displayName,email,emailDeliverySetting,role\nInes,ines@example.org,Digest,Member\n"
	for group, names := range map[string][3]string{
		"Takeout/Groups/googlegroups.com/owned groups/kiln@googlegroups.com/": {"topics.mbox", "members.csv", "pending.mbox"},
		"Takeout/Grupos/example.org/grupos propios/kiln@example.org/":         {"temas.mbox", "miembros.csv", "en espera.mbox"},
	} {
		export := files{"Takeout/archive_browser.html": "<html>", group + names[0]: topics, group + names[1]: members}
		want := []string{mail(1, "One.\n"), second}
		scanWith(t, newStore(t, export.zip()), "-").want(t, want)
		export[group+names[2]] = envelope + other
		dir := export.write(t)
		scanPath(t, dir).want(t, want, "part of a Google group not read")
		if lists, _, _ := ListsIn(dir); !slices.Equal(lists, []ListFolder{{Path: filepath.Join(dir, group), GoogleGroup: true}}) {
			t.Errorf("got %+v", lists)
		}
	}
}

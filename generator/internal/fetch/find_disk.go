package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/source"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// findOnDisk is [Find] for a file or folder. A server's folder has a list in each
// of its own. Any other mail is one list.
func findOnDisk(path string) (found []Found, warnings warning.Set, err error) {
	// The path is not repeated, since it may be a mistyped URL with a password.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, warnings, errors.New("there is no such file or folder to start from; check the path, or write a URL in full, like https://lists.example.org/pipermail/")
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, warnings, err
	}
	lists, other, err := source.ListsIn(path)
	if err != nil {
		return nil, warnings, err
	}
	for _, list := range lists {
		switch named := list.Path == path; {
		case named && !list.Pipermail && !source.LooksLikeMail(path):
			return nil, warnings, fmt.Errorf("%s holds no mail; name an mbox, a folder of mail, or a folder of Pipermail archives or public-inboxes", path)
		case list.Private && !named:
			warnings.AddInFull("a private list, not a public archive, and left out", list.Path)
			continue
		case list.Private:
			warnings.Add("this list is private in Mailman, and the site will publish it", list.Path)
		}
		found = append(found, describeOnDisk(list, &warnings))
	}
	for _, path := range other {
		warnings.AddInFull("mail that is no list's archive, and left out", path)
	}
	if found == nil {
		err = fmt.Errorf("%s has no public list; name the folder of one list to publish it all the same", path)
	}
	return found, warnings, err
}

// describeOnDisk finds no address for mail that has its headers, since that says where replies go.
func describeOnDisk(list source.ListFolder, warnings *warning.Set) Found {
	f := Found{Name: filepath.Base(list.Path), URL: list.Path, Mbox: list.Mbox}
	if list.GoogleGroup {
		f.Address = f.Name
		f.Name, _, _ = strings.Cut(f.Address, "@")
	}
	if !list.Pipermail {
		return f
	}
	files := os.DirFS(list.Path)
	read := func(name string) []byte {
		file, err := files.Open(name)
		if err != nil {
			return nil // what is missing tells nothing
		}
		defer file.Close()
		return sampleOf(file)
	}
	glob := func(pattern string) []string {
		names, _ := fs.Glob(files, pattern) // the patterns are valid
		return names
	}
	clues := pipermailClues{index: page{url: &url.URL{Path: "/"}, data: read("index.html")}}
	pages := slices.DeleteFunc(glob("*/[0-9]*.html"), func(name string) bool { return !pipermail.IsPage(filepath.Base(name)) })
	if len(pages) > 0 {
		newest := slices.MaxFunc(pages, func(a, b string) int { return strings.Compare(filepath.Base(a), filepath.Base(b)) })
		clues.message = page{url: clues.index.url, data: read(newest)}
	} else {
		warnings.AddInFull("an archive has no numbered HTML pages, so old links to its messages will not work; copy them into it if they survive", list.Path)
	}
	for _, name := range spread(slices.Concat(glob("*.txt"), glob("*.txt.gz"), glob("*.mbox"), glob("*.mbox.gz")), 64) {
		clues.texts = append(clues.texts, read(name))
	}
	name := clues.describe(&f)
	f.OldPipermail = "pipermail/" + cmp.Or(name, f.Name)
	if f.Address == "" && f.Mbox != "" {
		f.Address = addressInMbox(f.Mbox)
	}
	return f
}

// addressInMbox returns the address that the newest mail of Mailman's own mbox gives for the list, or "".
func addressInMbox(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-sampleSize, io.SeekEnd) // a shorter file is read from its start
	tail := sampleOf(file)
	at := bytes.LastIndex(tail, []byte("\nList-Post: <mailto:"))
	address, _, _ := strings.Cut(string(tail[at+1:]), ">")
	if address = strings.TrimPrefix(address, "List-Post: <mailto:"); at < 0 || !isAddress(address) {
		return ""
	}
	return address
}

package fetch

import (
	"errors"
	"fmt"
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

// findOnDisk is [Find] for a file or folder. A folder of Pipermail archives or
// public-inboxes is a server's, and has a list in each. Any other mail is one list.
func findOnDisk(path string) (found []Found, warnings warning.Set, err error) {
	// The path is not repeated, since it may be a mistyped URL with a password.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, warnings, errors.New("there is no such file or folder to start from; check the path, or write a URL in full, like https://lists.example.org/pipermail/")
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, warnings, err
	}
	// Taken as one list, the folders above Mailman's would publish its private mail.
	for _, below := range []string{"private", "archives/private"} {
		if dir := filepath.Join(path, below); isServerFolder(dir) {
			path = dir
		}
	}
	if !isServerFolder(path) {
		if !source.LooksLikeMail(path) {
			return nil, warnings, fmt.Errorf("%s holds no mail; name an mbox, a folder of mail, or a folder of Pipermail archives or public-inboxes", path)
		}
		return []Found{describeOnDisk(path)}, warnings, nil
	}
	entries, _ := os.ReadDir(path) // it has just been listed
	for _, e := range entries {
		switch child := filepath.Join(path, e.Name()); {
		case isListOfServer(child) && isPrivateInMailman(child):
			warnings.Add("not a public archive, and left out", child)
		case isListOfServer(child):
			found = append(found, describeOnDisk(child))
		case e.Name()[0] != '.' && source.LooksLikeMail(child):
			// Mailman's own mbox may hold mail that was taken down.
			warnings.Add("mail that is no list's archive, and left out", child)
		}
	}
	if found == nil {
		err = fmt.Errorf("%s has no public list; name the folder of one list to publish it all the same", path)
	}
	return found, warnings, err
}

func isServerFolder(dir string) bool {
	entries, _ := os.ReadDir(dir) // a file has none
	return !isPipermailFolder(dir) && !isInboxFolder(dir) &&
		slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isListOfServer(filepath.Join(dir, e.Name())) })
}

// isListOfServer reports whether dir is a whole archive, and not one year of a larger one.
func isListOfServer(dir string) bool {
	name := filepath.Base(dir)
	return name[0] != '.' && !isVolumeName(name) && (isPipermailFolder(dir) || isInboxFolder(dir))
}

func isPipermailFolder(dir string) bool {
	entries, _ := os.ReadDir(dir) // a file has none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		name, isText := strings.CutSuffix(strings.TrimSuffix(e.Name(), ".gz"), ".txt")
		return isText && isVolumeName(name)
	})
}

// isInboxFolder knows a public-inbox of version 2 by its epochs, and one of version 1 by its lock.
func isInboxFolder(dir string) bool {
	epochs, _ := fs.Glob(os.DirFS(dir), "git/[0-9]*.git") // the pattern is valid
	_, err := os.Stat(filepath.Join(dir, "ssoma.lock"))
	return len(epochs) > 0 || err == nil
}

// isPrivateInMailman reports whether an archive is not known to be public. Mailman
// keeps them all in archives/private, and links to the public ones from archives/public.
func isPrivateInMailman(dir string) bool {
	parent := filepath.Dir(dir)
	_, err := os.Lstat(filepath.Join(filepath.Dir(parent), "public", filepath.Base(dir)))
	return filepath.Base(parent) == "private" && err != nil
}

// describeOnDisk finds an address only for Pipermail, since other mail says where replies go.
func describeOnDisk(path string) Found {
	f := Found{Name: filepath.Base(path), URL: path}
	if !isPipermailFolder(path) {
		return f
	}
	read := func(name string) page {
		data, _ := os.ReadFile(filepath.Join(path, name)) // a page that is missing tells nothing
		return page{url: &url.URL{Path: "/"}, data: data}
	}
	// The folder may have been renamed. Mailman's title is the list's name, but for its case.
	f.OldPipermail, f.Title = "pipermail/"+f.Name, pipermailTitleOf(read("index.html"))
	if isPlainName(f.Title) {
		f.OldPipermail = "pipermail/" + strings.ToLower(f.Title)
	}
	pages, _ := fs.Glob(os.DirFS(path), "*/[0-9]*.html") // the pattern is valid
	pages = slices.DeleteFunc(pages, func(name string) bool { return !pipermail.IsPage(filepath.Base(name)) })
	if len(pages) > 0 {
		newest := slices.MaxFunc(pages, func(a, b string) int { return strings.Compare(filepath.Base(a), filepath.Base(b)) })
		f.Address = f.addressIn(read(newest))
	}
	return f
}

package output

import (
	"io/fs"
	"os"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// generatedFiles stands in for the paths of a record that was lost. It returns the
// files of the folders that hold mail, which must not outlive their messages, and
// leaves out those that an owner may have put beside them.
func (s *Site) generatedFiles() (paths []string, err error) {
	site := os.DirFS(s.dir)
	tops, err := fs.ReadDir(site, ".")
	for _, top := range tops {
		_, noFeed := fs.Stat(site, top.Name()+"/"+route.ListFeed)
		if err != nil || !top.IsDir() || noFeed != nil && !slices.Contains([]string{route.All, "id", "data", "search"}, top.Name()) {
			continue
		}
		err = fs.WalkDir(site, top.Name(), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths = append(paths, name)
			}
			return err
		})
	}
	slices.Sort(paths)
	return paths, explain(err)
}

package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/threadpress/threadpress/generator"
)

//go:embed all:starter
var starter embed.FS

const nextSteps = `
Next, in %s:
%s
  3. Run "threadpress serve" to look at it.
  4. Publish it. For any host, run "threadpress build" and upload public/.
     For GitHub Pages, push the folder to GitHub, and under Settings > Pages choose
     the source "GitHub Actions". The site then updates itself every hour.

Mail that you commit to a public repository is public, whatever the site hides
or removes. `

// fetchedFiles are the starter's patterns for fetched mail in .gitignore.
var fetchedFiles = []string{"/content/*/from-*/", "/content/*/.fetch.json"}

// ignoreAdvice says whether git will leave fetched mail alone. It may not if dir had a .gitignore of its own.
func ignoreAdvice(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, ".gitignore")) // one that cannot be read ignores nothing
	lines := strings.Fields(string(text))
	missing := slices.DeleteFunc(slices.Clone(fetchedFiles), func(pattern string) bool { return slices.Contains(lines, pattern) })
	if len(missing) == 0 {
		return "Fetched mail is ignored by git: the workflow fetches its own."
	}
	return "To keep fetched mail out of git, add to your .gitignore:\n  " + strings.Join(missing, "\n  ")
}

// The first of the next steps are one of these.
const (
	stepsToCopy = `  1. Copy your mail into content/: an mbox, a Maildir, a Pipermail folder, or many.
  2. Name the site and the list in content/site.toml.`
	stepsToFetch = `  1. Look over content/site.toml, and take out any list that you do not want.
  2. Run "threadpress fetch" to copy the mail. You can stop it, and go on later.`
	stepsInPlace = `  1. Look over content/site.toml, and take out any list that is not to be public.
  2. The mail is read where it lies. GitHub Pages needs it inside this folder.`
)

func initCommand() *cobra.Command {
	var from string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a site folder, with its GitHub Pages workflow",
		Long: `Write a commented content/site.toml, an about page, a .gitignore and a GitHub
Pages workflow into DIR, or into the working folder. No file is overwritten.

With --from, the config has the list at that URL or, for a server's front page,
all its public lists. "threadpress fetch" then copies their mail. --from also
takes the path of a list's mail, of a folder of lists, of Mailman's archives/, or
of a Google Takeout. That mail is read where it lies. Private lists are left out.`,
		Example: `  threadpress init my-archive --from https://lists.example.org/pipermail/
  cd my-archive && threadpress fetch && threadpress serve

  threadpress init my-archive
  cp list.mbox my-archive/content/
  cd my-archive && threadpress serve`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(command *cobra.Command, args []string) (err error) {
			dir, steps := filepath.Join(args...), stepsToCopy
			var lists []generator.FetchedList
			if command.Flags().Changed("from") {
				if lists, err = findLists(command.Context(), dir, from); err != nil {
					return err
				}
				if steps = stepsToFetch; !isURL(from) {
					steps = stepsInPlace
				}
			}
			pin := thisPin()
			if err := writeStarter(dir, lists, pin); err != nil {
				return fmt.Errorf("cannot start the site: %w; name a folder that you can write to", err)
			}
			fmt.Print(leftToChoose(lists))
			fmt.Printf(nextSteps, cmp.Or(dir, "this folder"), steps)
			fmt.Println(ignoreAdvice(dir))
			fmt.Print(pin.leftToDo())
			return nil
		},
	}
	command.Flags().StringVar(&from, "from", "", "start from the list or the server at this `URL`, or from a path")
	return command
}

func writeStarter(dir string, lists []generator.FetchedList, pin pin) error {
	return fs.WalkDir(starter, "starter", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, ".", strings.TrimPrefix(name, "starter"))
		if entry.IsDir() {
			return os.MkdirAll(target, 0o777)
		}
		text, err := starter.ReadFile(name)
		if err != nil {
			return err
		}
		if entry.Name() == "site.toml" {
			if text = withSiteID(text); lists != nil {
				text = configFor(text, lists)
			}
		} else if strings.HasSuffix(name, workflowPath) {
			text = pin.fillIn(text)
		}
		file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			fmt.Println("kept   ", target)
			return nil
		} else if err != nil {
			return err
		}
		_, err = file.Write(text)
		if err := cmp.Or(err, file.Close()); err != nil {
			// Half a file would be kept by the next run.
			_ = os.Remove(target)
			return err
		}
		fmt.Println("created", target)
		return nil
	})
}

// withSiteID gives the starter's site.toml an ID that no other site has.
func withSiteID(config []byte) []byte {
	return bytes.Replace(config, []byte(`site_id = ""`), []byte(`site_id = "`+strings.ToLower(rand.Text())+`"`), 1)
}

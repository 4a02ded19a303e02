package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// A Repo is one [[repo]] table. generator.Repo documents it. In [Settings] every
// Repo has a Path, which for a URL is that of its mirror.
type Repo struct {
	Path      string   `toml:"path"`
	URL       string   `toml:"url"`
	Branches  []string `toml:"branches"`
	Lists     []string `toml:"lists"`
	CommitURL string   `toml:"commit_url"`
	FileURL   string   `toml:"file_url"`
}

func (c Config) checkRepos() error {
	for i, r := range c.Repos {
		table := fmt.Sprintf("repo.%d.", i)
		if err := cmp.Or(
			r.checkPlace(table, i+1), checkNoBlank(table+"branches", r.Branches), checkNoBlank(table+"lists", r.Lists),
			checkPattern(table+"commit_url", r.CommitURL, "https://git.example.org/kiln/commit/{commit}", "{commit}"),
			checkPattern(table+"file_url", r.FileURL, "https://git.example.org/kiln/blob/{commit}/{path}#L{line}", "{path}"),
		); err != nil {
			return err
		}
	}
	return nil
}

// isSCPForm matches git's short spelling of an ssh address.
var isSCPForm = regexp.MustCompile(`^\w[\w.-]*@\w[\w.-]*:[^:]`).MatchString

func (r Repo) checkPlace(table string, number int) error {
	switch u, err := url.Parse(r.URL); {
	case strings.TrimSpace(r.Path+r.URL) == "":
		return badSetting(table+r.someKey(), "repository %d has no path; name a clone, or give its [[repo]] a url for fetch to mirror", number)
	case r.Path != "" && r.URL != "":
		return badSetting(table+"url", "[[repo]] %d has both path and url; keep path for a clone of your own, or url for fetch to mirror", number)
	case strings.Contains(r.Path, "://") || isSCPForm(r.Path):
		return badSetting(table+"path", "the path of repository %d is an address, and a build uses no network; clone it, or give a [[repo]] that url and run \"threadpress fetch\"", number)
	case r.URL == "" || isSCPForm(r.URL):
		return nil
	case err != nil || !slices.Contains([]string{"https", "http", "git", "ssh", "file"}, u.Scheme) || u.Host+u.Path == "":
		return badSetting(table+"url", "the url of [[repo]] %d is not one that git clones; write it like \"https://git.example.org/kiln.git\", or use path for a folder", number)
	default:
		if _, has := u.User.Password(); has {
			return badSetting(table+"url", "the url of [[repo]] %d has a password; take it out, and give it to git's credential helper or ~/.netrc", number)
		}
		return nil
	}
}

// someKey returns a key that the table has, which gives an error its line.
func (r Repo) someKey() string {
	switch {
	case r.Branches != nil:
		return "branches"
	case r.CommitURL != "":
		return "commit_url"
	case r.FileURL != "":
		return "file_url"
	case r.Lists != nil:
		return "lists"
	}
	return "path"
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// checkPattern checks an address with placeholders. It may have those of the example, and must have one.
func checkPattern(key, pattern, example, needed string) error {
	if pattern == "" {
		return nil
	}
	for _, name := range placeholder.FindAllString(pattern, -1) {
		if !strings.Contains(example, name) {
			return badSetting(key, "%s has the unknown placeholder %s; write it like %q", lastKey(key), name, example)
		}
	}
	u, err := url.Parse(placeholder.ReplaceAllString(pattern, "x"))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || u.User != nil || !strings.Contains(pattern, needed) {
		return badSetting(key, "%s is not a web address with %s in it; write it like %q", lastKey(key), needed, example)
	}
	return nil
}

// placeRepos takes each path as relative to the config.
func (c Config) placeRepos() {
	for i, r := range c.Repos {
		if strings.TrimSpace(r.Path) != "" && !filepath.IsAbs(r.Path) && !strings.Contains(r.Path, ":") {
			c.Repos[i].Path = filepath.Join(c.ContentDir, r.Path)
		}
	}
}

// mirrorOf returns where fetch keeps a repository. The dot keeps the folder from being taken for a list.
func (c Config) mirrorOf(address string) string {
	name := portableName(strings.TrimSuffix(path.Base(address), ".git"))
	return filepath.Join(cmp.Or(c.ContentDir, "content"), ".repos", fmt.Sprintf("%s-%08x.git", name, uint32(xxh3.HashString(address))))
}

// repos gives each repository its path. One that only repeats another's path, as
// --repo may, is left out.
func (c Config) repos(lists []List) (repos []Repo, err error) {
	for i, r := range c.Repos {
		if r.URL != "" {
			r.Path = c.mirrorOf(r.URL)
		}
		for _, name := range r.Lists {
			if indexOfList(lists, name) < 0 && indexOfList(c.declaredLists(), name) < 0 {
				return nil, badSetting(fmt.Sprintf("repo.%d.lists", i), "[[repo]] %d is for the list %q, but the site's lists are %q; correct its lists",
					i+1, name, Settings{Lists: lists}.ListNames())
			}
		}
		isBare := len(r.Branches)+len(r.Lists)+len(r.CommitURL)+len(r.FileURL) == 0
		if !isBare || !slices.ContainsFunc(repos, func(other Repo) bool { return realPath(other.Path) == realPath(r.Path) }) {
			repos = append(repos, r)
		}
	}
	return repos, nil
}

// ReposToFetch returns each repository that has a URL, with the path of its mirror.
func (c Config) ReposToFetch() (repos []Repo) {
	for _, r := range c.Repos {
		if r.URL != "" && !slices.ContainsFunc(repos, func(other Repo) bool { return other.URL == r.URL }) {
			repos = append(repos, Repo{URL: r.URL, Path: c.mirrorOf(r.URL)})
		}
	}
	return repos
}

// CheckFetched returns an error for a repository that has a URL and no mirror.
func (r *Repo) CheckFetched() error {
	if _, err := os.Stat(r.Path); err != nil && r.URL != "" {
		return fmt.Errorf("the repository %s has not been fetched yet; run \"threadpress fetch\"", r.URL)
	}
	return nil
}

// LinkTo returns the address of a commit, or "" if the repository has none.
func (r *Repo) LinkTo(commit string) string {
	return strings.ReplaceAll(r.CommitURL, "{commit}", commit)
}

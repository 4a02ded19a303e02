package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// A Found is a list that a server has. All but URL may be empty, and all come
// from the server, so they are to be checked before they are used as settings.
type Found struct {
	Name, URL, Title, Description, Address, Charset string
	// Mbox is the path of Mailman's own mbox of a list on disk. It is not part of URL.
	Mbox string
	// OldPipermail and OldHyperKitty are the archive's path on the server.
	OldPipermail, OldHyperKitty string
}

// lookingForLists is the stage of [Find].
const lookingForLists = "looking for lists"

// maxLists bounds the pages that one front page can lead to.
const maxLists = 5000

// A search is one call of Find.
type search struct {
	*client
	seen     map[string]bool // by path
	found    []Found
	warnings warning.Set
}

// Find returns the list at an address, or all the public lists of the server
// whose front page it is. It stores nothing. An address without "://" is a path,
// and the lists there have their absolute paths for URLs.
func Find(ctx context.Context, address string, o Options) ([]Found, warning.Set, error) {
	if !strings.Contains(address, "://") {
		return findOnDisk(address)
	}
	u, err := fetched.ParseURL(address)
	if err != nil {
		return nil, warning.Set{}, err
	}
	if !strings.HasPrefix(u.Scheme, "http") {
		found, err := findGroups(ctx, &remote{Options: o, url: u})
		return found, warning.Set{}, err
	}
	s := search{client: newClient(&remote{Options: o, url: u}), seen: map[string]bool{}}
	defer s.close()
	// An entry in .netrc must not bring private lists into a site unasked.
	s.anonymous = u.User == nil
	if err = s.visit(ctx, u, 0); err == nil && len(s.found) == 0 {
		err = errors.New("no public list was found there, or it is behind a check for robots or a login page; give the address of a list's archive, or of a page that links to the archives")
	}
	if err != nil {
		return nil, s.warnings, fmt.Errorf("%s: %w", u, cmp.Or(ctx.Err(), err))
	}
	slices.SortFunc(s.found, func(a, b Found) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.URL, b.URL)) })
	s.found = slices.CompactFunc(s.found, func(a, b Found) bool { return a.URL == b.URL })
	for i, f := range s.found {
		if list, err := url.Parse(f.URL); err == nil {
			list.User = u.User
			s.found[i].URL = list.String()
		}
	}
	return s.found, s.warnings, nil
}

// visit adds the lists at u. depth counts the links that led there.
func (s *search) visit(ctx context.Context, u *url.URL, depth int) error {
	s.seen[strings.TrimSuffix(u.Path, "/")] = true
	s.Progress.Report(lookingForLists, len(s.found), 0)
	identify := s.identifyPage
	if depth == 0 {
		identify = s.identify
	}
	f, err := identify(ctx, u)
	if root, ok := strings.CutSuffix(folderOf(u).Path, "/pipermail/"); ok && (isAbsent(err) || err == nil && f.kind == "" && len(s.leads(f.page)) == 0) {
		// Many servers have no index here, and name their lists only on Mailman's own page.
		for _, page := range []string{"/mailman/listinfo", "/cgi-bin/mailman/listinfo"} {
			if !s.seen[root+page] && s.visit(ctx, &url.URL{Scheme: u.Scheme, Host: u.Host, Path: root + page}, depth+1) == nil {
				return nil
			}
		}
	}
	if err != nil {
		return err
	}
	var more []Found
	switch {
	case f.kind == kindPublicInbox:
		more, err = s.inboxes(ctx, f)
	case f.kind == kindHyperKitty && f.front:
		more, err = s.hyperKittyLists(ctx, f.url)
	case f.kind == kindHyperKitty:
		more = []Found{hyperKittyFound(f.url)}
	case f.kind == kindPonyMail && f.front:
		more, err = s.ponyMailLists(ctx, f.url)
	case f.kind == kindPonyMail:
		more = []Found{{Name: nameAt(f.url), URL: f.url.String(), Address: ponyMailAddress(f.url)}}
	case f.kind == kindPipermail:
		more = []Found{s.pipermailFound(ctx, f.page)}
	case f.kind == kindMboxIndex, f.kind == kindMbox && depth == 0:
		more = []Found{{Name: nameAt(f.url), URL: f.url.String()}}
	case depth == 0 || isFrontPage(f.url.Path):
		err = s.follow(ctx, f.page, depth)
	case pipermailDir.MatchString(u.Path):
		err = s.failure(u, notAsked("Pipermail's index"))
	}
	s.found = append(s.found, more...)
	return err
}

var (
	isFrontPage  = regexp.MustCompile(`/(pipermail|listinfo|hyperkitty|archives)/?$`).MatchString
	pipermailDir = regexp.MustCompile(`^(.*/pipermail/[^/]+)(/|/index\.html)?$`)
	listInfoPage = regexp.MustCompile(`^(.*?)(?:/cgi-bin)?(?:/mailman)?/listinfo/([^/]+)/?$`)
)

// archiveOfListInfo returns the path of the archive that goes with a list's page in Mailman 2, or "".
func archiveOfListInfo(page string) string {
	m := listInfoPage.FindStringSubmatch(page)
	if m == nil {
		return ""
	}
	return m[1] + "/pipermail/" + m[2] + "/"
}

// leads returns the paths that a page of no known kind gives for archives: its
// subfolders, and its links to Mailman's pages.
func (s *search) leads(p page) []string {
	if p.url == nil {
		return nil
	}
	leads, dir := map[string]bool{}, folderOf(p.url).Path
	_, links := p.parse()
	for _, l := range links {
		to := l.url.Path
		switch archive, info := pipermailDir.FindStringSubmatch(to), archiveOfListInfo(to); {
		case l.asset || !s.isOwn(l.url) || strings.HasSuffix(to, ".mbox/"): // Mailman's own mbox may hold mail that was taken down
		case archive != nil:
			leads[archive[1]+"/"] = true
		case info != "":
			leads[info] = true
		case listInfoPage.MatchString(p.url.Path): // one list's page also links to that of all
		case isFrontPage(to) && !strings.HasPrefix(dir, to), strings.HasSuffix(to, "/") && to != dir && strings.TrimSuffix(dir, "/") == strings.TrimSuffix(path.Dir(path.Clean(to)), "/"):
			leads[to] = true
		}
	}
	return slices.Sorted(maps.Keys(leads))
}

// follow visits each lead. One that is private or fails is told of, and left out.
func (s *search) follow(ctx context.Context, p page, depth int) error {
	for _, lead := range s.leads(p) {
		if s.seen[strings.TrimSuffix(lead, "/")] {
			continue
		}
		if len(s.seen) > maxLists {
			return fmt.Errorf("it leads to over %d pages; give the address of one list", maxLists)
		}
		err := s.visit(ctx, &url.URL{Scheme: p.url.Scheme, Host: p.url.Host, Path: lead}, depth+1)
		// A server that is busy or down would leave out good lists, so that ends the search.
		_, moved := errors.AsType[redirectError](err)
		if code := statusOf(err); moved || errors.Is(err, errNotAsked) || code/100 == 4 && code != http.StatusTooManyRequests || code == http.StatusInternalServerError {
			s.warnings.Add("not a public archive, and left out", err.Error())
		} else if err != nil {
			return err
		}
	}
	return nil
}

var (
	isAddress    = regexp.MustCompile(`^[\w.+=-]+@[\w.-]+$`).MatchString
	inboxAddress = regexp.MustCompile(`(?m)^\s*address = (\S+)`)
	epochSuffix  = regexp.MustCompile(` \[epoch \d+\]$`)
)

// inboxes returns the lists of a manifest. Each tells its address in a sample config.
func (s *search) inboxes(ctx context.Context, f finding) (found []Found, err error) {
	descriptions := map[string]string{}
	for _, repository := range slices.Sorted(maps.Keys(f.manifest)) {
		text := epochSuffix.ReplaceAllString(oneLine(f.manifest[repository].Description), "")
		if m := repositoryPath.FindStringSubmatch(repository); m != nil && !strings.Contains(text, "description missing") && text != "Unnamed repository" {
			descriptions[m[1]] = text
		}
	}
	names := f.manifest.inboxes()
	for i, name := range names {
		s.Progress.Report(lookingForLists, i, len(names))
		dir := f.url
		if f.front {
			dir = under(dir, name+"/", nil)
		}
		list := Found{Name: name, URL: dir.String(), Description: descriptions[name]}
		config, err := s.page(ctx, under(dir, "_/text/config/raw", nil))
		if err != nil && !isAbsent(err) {
			return nil, err
		} else if m := inboxAddress.FindSubmatch(config.data); m != nil {
			list.Address = string(m[1])
		}
		found = append(found, list)
	}
	return found, nil
}

func hyperKittyFound(list *url.URL) Found {
	_, address := hyperKittyList(list)
	return Found{Name: nameAt(list), URL: list.String(), Address: address, OldHyperKitty: strings.Trim(list.Path, "/")}
}

// NameOf returns what the list at u is probably called, without asking the server.
// u may be that of a page in its archive.
func NameOf(u *url.URL) string {
	_, address := hyperKittyList(u)
	if archive := archiveAbove(u); archive != nil && address+ponyMailAddress(u) == "" && strings.HasPrefix(u.Scheme, "http") {
		u = archive
	}
	return nameAt(u)
}

// nameAt is NameOf for the URL of the archive itself.
func nameAt(u *url.URL) string {
	_, address := hyperKittyList(u)
	if address = cmp.Or(address, ponyMailAddress(u)); address != "" {
		local, _, _ := strings.Cut(address, "@")
		return local
	}
	return cmp.Or(strings.Trim(path.Base(folderOf(u).Path), "/"), u.Hostname())
}

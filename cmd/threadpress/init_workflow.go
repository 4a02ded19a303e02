package main

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const workflowPath = ".github/workflows/pages.yml"

// A pin tells a workflow where to get threadpress, and which version. What is
// not known is empty: no address is guessed, since whoever came to own it could
// run code in every site's repository.
type pin struct {
	repository, ref string
	// unpushed says that the repository is not known to have all of this source.
	unpushed bool
}

// pseudoVersion matches the version that Go makes up for a commit, and takes out the commit.
var pseudoVersion = regexp.MustCompile(`^v.*\d{14}-([0-9a-f]{12})`)

// thisPin returns the pin of the running binary.
func thisPin() pin {
	r := thisRevision()
	p := pin{repository: publicURL(releaseRepository), ref: cmp.Or(r.commit, r.version), unpushed: r.modified}
	if m := pseudoVersion.FindStringSubmatch(p.ref); m != nil {
		p.ref = m[1]
	}
	if source := thisClone(); p.repository == "" && r.commit != "" {
		p.repository = publicURL(source.git("config", "remote.origin.url"))
		p.unpushed = p.unpushed || source.git("for-each-ref", "--contains", r.commit, "refs/remotes/origin") == "" && source.git("tag", "--points-at", r.commit) == ""
	}
	return p
}

var scpAddress = regexp.MustCompile(`^(?:[\w.-]+@)?([\w-]+\.[\w.-]+):/?([^/].*)$`)

// publicURL returns the address at which a runner could clone a git remote, with
// no user or token in it. It returns "" for a remote on this machine.
func publicURL(remote string) string {
	if m := scpAddress.FindStringSubmatch(remote); m != nil {
		remote = "ssh://" + m[1] + "/" + m[2]
	}
	u, err := url.Parse(remote)
	if err != nil || !strings.Contains(u.Hostname(), ".") || strings.HasPrefix(u.Hostname(), "127.") {
		return ""
	}
	switch u.Scheme {
	case "ssh":
		u.Scheme, u.Host = "https", u.Hostname()
	case "https", "http":
	default:
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// fillIn returns the starter's workflow with the pin in it.
func (p pin) fillIn(workflow []byte) []byte {
	for name, value := range map[string]string{"THREADPRESS_GIT": p.repository, "THREADPRESS_REF": p.ref} {
		workflow = bytes.Replace(workflow, []byte(name+`: ""`), []byte(name+": "+strconv.Quote(value)), 1)
	}
	return workflow
}

// leftToDo says what the workflow still needs from its owner, if anything.
func (p pin) leftToDo() string {
	const lead = "\nOne thing is left to do for GitHub Pages:\n"
	switch {
	case p.ref == "":
		return lead + "in " + workflowPath + ", set THREADPRESS_GIT to the git URL that you got\nthreadpress from, and THREADPRESS_REF to the commit or tag to use.\n"
	case p.repository == "":
		return lead + "in " + workflowPath + ", set THREADPRESS_GIT to the git URL that you got\nthreadpress from.\n"
	case p.unpushed:
		return lead + "your threadpress has changes that " + p.repository + " lacks.\nPush them, and see that THREADPRESS_REF in " + workflowPath + " names that commit.\n"
	}
	return ""
}

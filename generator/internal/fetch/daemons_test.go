//go:build unix

package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// freeAddress returns an address on loopback that nothing listens on.
func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startDaemon runs a server until the test ends, and waits for it to listen.
func startDaemon(t *testing.T, command *exec.Cmd, address string) {
	t.Helper()
	var log bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &log, &log, 10*time.Millisecond
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	noError(t, command.Start())
	ended := make(chan struct{})
	go func() { _ = command.Wait(); close(ended) }()
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		if <-ended; t.Failed() {
			t.Logf("%s said:\n%s", command.Path, &log)
		}
	})
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return
		}
		select {
		case <-ended:
			t.Fatal("the server ended at once")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// A newsInbox is a real public-inbox, with the group inbox.kiln.dev.
type newsInbox struct {
	t   *testing.T
	dir string
}

// newNewsInbox makes an inbox whose numbers start after skip.
func newNewsInbox(t *testing.T, skip int) newsInbox {
	i := newsInbox{t, t.TempDir()}
	i.run("", "public-inbox-init", "-V2", "-L", "basic", "--ng", "inbox.kiln.dev", "--skip-artnum", strconv.Itoa(skip),
		"dev", filepath.Join(i.dir, "dev"), "http://127.0.0.1/dev", "dev@lists.example.org")
	return i
}

func (i newsInbox) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(testenv.Need(i.t, program), arguments...)
	command.Env = append(os.Environ(), "HOME="+i.dir, "PI_CONFIG="+filepath.Join(i.dir, "config"))
	return command
}

func (i newsInbox) run(input, program string, arguments ...string) {
	i.t.Helper()
	command := i.command(program, arguments...)
	command.Stdin = strings.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		i.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// change calls the importer's method add or remove for each message.
func (i newsInbox) change(method string, messages ...string) {
	i.t.Helper()
	i.run(strings.Join(messages, "\x00"), "perl", "-MPublicInbox::Config", "-MPublicInbox::InboxWritable", "-MPublicInbox::Eml", "-e", `
		my $inbox = PublicInbox::Config->new->lookup_name("dev");
		$inbox->{-no_fsync} = 1;
		my ($importer, $method) = (PublicInbox::InboxWritable->new($inbox)->importer(0), shift);
		$importer->$method(PublicInbox::Eml->new($_)) for split /\0/, do { local $/; <STDIN> };
		$importer->done`, method)
}

// serve starts the daemon for "nntp" or "imap". It returns an address that offers
// STARTTLS, and one that starts with TLS.
func (i newsInbox) serve(scheme string) (plain, secure string) {
	plain, secure = freeAddress(i.t), freeAddress(i.t)
	certificate, key := writeCertificate(i.t, i.dir)
	startDaemon(i.t, i.command("public-inbox-"+scheme+"d", "-W0", "--cert", certificate, "--key", key, "-l", scheme+"://"+plain, "-l", scheme+"s://"+secure), secure)
	return plain, secure
}

func writeCertificate(t *testing.T, dir string) (certificate, key string) {
	certificate, key = filepath.Join(dir, "certificate.pem"), filepath.Join(dir, "key.pem")
	noError(t, errors.Join(os.WriteFile(certificate, testIdentity().certificatePEM, 0o600), os.WriteFile(key, testIdentity().keyPEM, 0o600)))
	return certificate, key
}

// A dovecot is a real Dovecot with one Maildir, whose password is testPassword.
type dovecot struct {
	t                  *testing.T
	dir, plain, secure string
	uid, gid           int
}

const dovecotConfig = `
protocols = imap
listen = 127.0.0.1
base_dir = $DIR/run
state_dir = $DIR/state
log_path = /dev/stderr
default_login_user = $USER
default_internal_user = $USER
default_internal_group = $GROUP
first_valid_uid = 1
auth_failure_delay = 0
mail_fsync = never
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = $PLAIN
  }
  inet_listener imaps {
    port = $SECURE
  }
}
`

// Dovecot 2.4 renamed these settings.
const (
	dovecot23Config = `
mail_location = maildir:$DIR/mail
ssl_cert = <$CERTIFICATE
ssl_key = <$KEY
passdb {
  driver = static
  args = password=$PASSWORD
}
userdb {
  driver = static
  args = uid=$UID gid=$GID home=$DIR/mail
}`
	dovecot24Config = `dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
mail_driver = maildir
mail_path = $DIR/mail
ssl_server_cert_file = $CERTIFICATE
ssl_server_key_file = $KEY
passdb static {
  password = $PASSWORD
}
userdb static {
  fields {
    uid = $UID
    gid = $GID
    home = $DIR/mail
  }
}`
)

func startDovecot(t *testing.T) dovecot {
	program, err := exec.LookPath("dovecot")
	if err != nil {
		program = testenv.Need(t, "/usr/sbin/dovecot")
	}
	// Dovecot reads no mail as root, and its sockets need a short path that its user can reach.
	account, err := user.Current()
	if os.Geteuid() == 0 {
		account, err = user.Lookup("nobody")
	}
	noError(t, err)
	group, err := user.LookupGroupId(account.Gid)
	noError(t, err)
	d := dovecot{t: t, plain: freeAddress(t), secure: freeAddress(t)}
	d.dir, err = os.MkdirTemp("/tmp", "dovecot")
	noError(t, cmp.Or(err, os.Chmod(d.dir, 0o755)))
	t.Cleanup(func() { _ = os.RemoveAll(d.dir) })
	d.uid, _ = strconv.Atoi(account.Uid)
	d.gid, _ = strconv.Atoi(account.Gid)
	for _, name := range []string{"mail", "mail/new", "mail/cur", "mail/tmp"} {
		noError(t, cmp.Or(os.Mkdir(filepath.Join(d.dir, name), 0o700), os.Chown(filepath.Join(d.dir, name), d.uid, d.gid)))
	}

	version, err := exec.Command(program, "--version").Output()
	noError(t, err)
	config := dovecot24Config
	if bytes.HasPrefix(version, []byte("2.3")) {
		config = dovecot23Config
	}
	values := map[string]string{"DIR": d.dir, "USER": account.Username, "GROUP": group.Name, "UID": account.Uid, "GID": account.Gid, "PASSWORD": testPassword}
	values["CERTIFICATE"], values["KEY"] = writeCertificate(t, d.dir)
	_, values["PLAIN"], _ = net.SplitHostPort(d.plain)
	_, values["SECURE"], _ = net.SplitHostPort(d.secure)
	path := filepath.Join(d.dir, "dovecot.conf")
	noError(t, os.WriteFile(path, []byte(os.Expand(config+dovecotConfig, func(name string) string { return values[name] })), 0o644))
	startDaemon(t, exec.Command(program, "-F", "-c", path), d.secure)
	return d
}

// deliver puts messages in INBOX, under names that sort from first on.
func (d dovecot) deliver(first int, messages ...string) {
	for i, message := range messages {
		path := filepath.Join(d.dir, "mail/new", fmt.Sprintf("%d.test", 1_700_000_000+first+i))
		noError(d.t, cmp.Or(os.WriteFile(path, []byte(message), 0o600), os.Chown(path, d.uid, d.gid)))
	}
}

// files returns the Maildir's files that match a pattern.
func (d dovecot) files(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(d.dir, "mail", pattern))
	noError(d.t, err)
	return paths
}

func (d dovecot) remove(patterns ...string) {
	for _, pattern := range patterns {
		for _, path := range d.files(pattern) {
			noError(d.t, os.Remove(path))
		}
	}
}

// stopAfterOneCommit fetches as a run that is stopped would, and returns how much it stored.
func stopAfterOneCommit(t *testing.T, dir, url string) int {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o := trusting()
	o.Progress = func(string, int, int) { stop() }
	o.LoopbackPause = time.Millisecond
	got := Update(ctx, settings.ListToFetch{Name: "kiln-dev", Dir: dir, Given: []string{url}}, o)[0]
	if !errors.Is(got.Err, context.Canceled) || got.Added == 0 {
		t.Fatalf("the run stored %d messages and ended with %v; want it stopped half way", got.Added, got.Err)
	}
	return got.Added
}

// mustFindGroup checks that each address leads to the inbox's one list, at url.
func mustFindGroup(t *testing.T, url string, addresses ...string) {
	t.Helper()
	for _, address := range addresses {
		found, _, err := Find(t.Context(), address, quick())
		want := Found{Name: "dev", URL: url, Address: "dev@lists.example.org"}
		if strings.HasPrefix(url, "nntp") {
			want.Description = "public inbox for dev@lists.example.org"
		}
		if err != nil || len(found) != 1 || found[0] != want {
			t.Errorf("at %s: found %+v (%v), want %+v", address, found, err, want)
		}
	}
}

func TestNNTPFromPublicInbox(t *testing.T) {
	t.Parallel()
	inbox, dir := newNewsInbox(t, 7), t.TempDir()
	plain, secure := inbox.serve("nntp")
	url := "nntp://" + plain + "/inbox.kiln.dev"
	mustAdd(t, dir, url, 0)
	inbox.change("add", listMail(1, 1)...)
	mustAdd(t, dir, url, 1)

	const last = nntpWindow + 10
	inbox.change("add", listMail(2, last)...)
	inbox.change("remove", listMail(2, 4)...)
	mustAdd(t, dir, url, last-4-stopAfterOneCommit(t, dir, url))
	mustHold(t, dir, append([]int{1}, numbers(5, last)...)...)
	mustChangeNothing(t, dir, url)

	// The newest article goes, and another comes.
	inbox.change("remove", listMail(last, last)...)
	inbox.change("add", listMail(last+1, last+1)...)
	mustAdd(t, dir, url, 1)

	inbox.change("add", "List-Post: <mailto:dev@lists.example.org>\n"+invented(last+2))
	mustFindGroup(t, url, "nntp://"+plain, url)

	if got := update(t, t.TempDir(), "nntps://"+secure+"/inbox.kiln.dev", trusting()); got.Err != nil || got.Added != last-2 {
		t.Errorf("over TLS: %d messages, %v", got.Added, got.Err)
	}
	mustFail(t, update(t, t.TempDir(), "nntps://"+secure+"/inbox.kiln.dev", quick()).Err, "certificate")
	mustFail(t, update(t, t.TempDir(), "nntp://"+plain+"/inbox.kiln", quick()).Err, "has no group inbox.kiln")
}

func TestIMAPFromPublicInbox(t *testing.T) {
	t.Parallel()
	// The first slice ends with the fifth message.
	inbox, dir := newNewsInbox(t, 50_000-5), t.TempDir()
	inbox.change("add", listMail(1, 3)...)
	plain, secure := inbox.serve("imap")
	url := "imap://;AUTH=ANONYMOUS@" + plain + "/inbox.kiln.dev"
	mustAdd(t, dir, url, 3)
	inbox.change("add", listMail(4, 12)...)
	inbox.change("remove", listMail(7, 7)...)
	mustAdd(t, dir, url, 8-stopAfterOneCommit(t, dir, url))
	mustHold(t, dir, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12)
	mustChangeNothing(t, dir, url)

	for _, url := range []string{"imaps://;auth=anonymous@" + secure + "/INBOX.kiln.dev.1", "imap://" + plain + "/inbox.kiln.dev.0"} {
		if got := update(t, t.TempDir(), url, trusting()); got.Err != nil || got.Added != 11 {
			t.Errorf("%s: %d messages, %v; want the whole list", url, got.Added, got.Err)
		}
	}
	mustFail(t, update(t, t.TempDir(), "imap://"+plain+"/inbox.kiln", quick()).Err, "holds other folders")

	// The server writes "inbox" in capitals.
	inbox.change("add", "List-Post: <mailto:dev@lists.example.org>\n"+invented(13))
	server := "imap://;AUTH=ANONYMOUS@" + plain
	mustFindGroup(t, server+"/INBOX.kiln.dev", server, server+"/INBOX.kiln.dev", server+"/INBOX.kiln.dev.0")
	if fetched.AsUser(dir) {
		t.Error("anonymous mail counts as a user's")
	}
}

func TestIMAPFromDovecot(t *testing.T) {
	t.Setenv(fetched.PasswordVariable, testPassword)
	server, dir := startDovecot(t), t.TempDir()
	url := "imap://ada%40example.org@" + server.plain + "/INBOX"
	const last = imapBatch + 10
	server.deliver(1, listMail(1, last)...)
	server.deliver(900, invented(900), "List-Id: <other.example.org>\n"+invented(901))
	if got := mustAdd(t, dir, url, last+1-stopAfterOneCommit(t, dir, url)); got.LeftOut != 1 {
		t.Errorf("%d messages were left out, want the private one", got.LeftOut)
	}
	mustHold(t, dir, append(numbers(1, last), 901)...)
	mustChangeNothing(t, dir, url)
	if seen := server.files("cur/*"); len(seen) > 0 {
		t.Errorf("fetching changed %d messages on the server", len(seen))
	}

	// Without its indexes Dovecot numbers the mail anew, under a new UIDVALIDITY.
	before := recordedIMAPState(t, dir)
	server.remove("dovecot-uidlist", "dovecot.*", "new/170000000?.test")
	server.deliver(902, listMail(902, 902)...)
	mustAdd(t, dir, url, 1)
	if after := recordedIMAPState(t, dir); after.UIDValidity == before.UIDValidity || after.UID >= before.UID {
		t.Errorf("the mailbox was not numbered anew: %+v, then %+v", before, after)
	}
	mustHold(t, dir, append(numbers(1, last), 901, 902)...)

	// With list_id, the mail of other lists is not stored either. Without, it is caught up.
	list := settings.ListToFetch{Name: "kiln-dev", Dir: t.TempDir(), Given: []string{"imaps://ada@" + server.secure + "/INBOX"}, ListID: "other.example.org"}
	if got := Update(t.Context(), list, trusting())[0]; got.Err != nil || got.Added != 1 || got.LeftOut != last-7 {
		t.Errorf("with list_id: %+v", got)
	}
	list.ListID = ""
	if got := Update(t.Context(), list, trusting())[0]; got.Err != nil || got.Added != last-8 {
		t.Errorf("without list_id: %+v", got)
	}

	server.remove("new/*")
	mustChangeNothing(t, dir, url)
	server.deliver(903, listMail(903, 903)...)
	mustAdd(t, dir, url, 1)

	if found, _, err := Find(t.Context(), url, quick()); err != nil || len(found) != 1 || found[0].URL != url || !fetched.AsUser(dir) {
		t.Errorf("found %v (%v), and want the folder, as a user's", found, err)
	}
	_, _, err := Find(t.Context(), strings.TrimSuffix(url, "INBOX"), quick())
	mustFail(t, err, "names no folder")
	mustFail(t, update(t, dir, url+"-gone", quick()).Err, `cannot open the folder "INBOX-gone"`)
	mustFail(t, update(t, dir, "imap://"+server.plain+"/INBOX", quick()).Err, "imaps://USER@HOST/FOLDER")
	t.Setenv(fetched.PasswordVariable, "wrong")
	mustFail(t, update(t, dir, url, quick()).Err, "refused the user ada@example.org", "app password")
}

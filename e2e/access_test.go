package e2e

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"schemaregistry/api"
	"schemaregistry/internal/testenv/faultproxy"
	"schemaregistry/internal/testenv/pgtest"
)

const (
	everyAddress = "0.0.0.0:0"
	adminSecret  = "an-admin-secret-for-tests"
)

func withEnv(variables ...string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) { cmd.Env = append(os.Environ(), variables...) }
}

// serveWide starts a server that listens on every address, and calls it on loopback.
func serveWide(t *testing.T, database string, env []string, flags ...string) *process {
	t.Helper()
	cmd := exec.Command(binary, append([]string{"serve", "--listen", everyAddress, "--database", database}, flags...)...)
	withEnv(env...)(cmd)
	server := launch(t, cmd)
	server.awaitListening(t)
	server.URL = "http://127.0.0.1" + server.URL[strings.LastIndex(server.URL, ":"):]
	return server
}

// listAs returns the status of a read with a token.
func listAs(t *testing.T, server *process, token string) int {
	client := api.Client{URL: server.URL, HTTP: server.HTTP, Token: token}
	return statusOf(errorOf(client.ListSources(t.Context(), api.ListSourcesParams{})))
}

func wantAccess(t *testing.T, server *process, statuses map[string]int) {
	t.Helper()
	for token, want := range statuses {
		if got := listAs(t, server, token); got != want {
			t.Errorf("the token %q got %d, want %d", token, got, want)
		}
	}
}

// withPassword returns a Postgres URL that has a password. A cluster that trusts its clients takes any.
func withPassword(t *testing.T, database string) (location, password string) {
	u, err := url.Parse(database)
	must(t, err)
	if _, has := u.User.Password(); !has {
		u.User = url.UserPassword(u.User.Username(), "database-password")
	}
	password, _ = u.User.Password()
	return u.String(), password
}

func TestAccessFromOtherMachinesNeedsATokenFirst(t *testing.T) {
	t.Parallel()
	for name, location := range map[string]func(*testing.T) string{
		"a file whose name needs quotes": func(t *testing.T) string { return filepath.Join(t.TempDir(), "it's $HOME?#%41.db") },
		"postgres":                       func(t *testing.T) string { return pgtest.URL(t) },
		"postgres with a password": func(t *testing.T) string {
			location, _ := withPassword(t, pgtest.URL(t))
			return location
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database := location(t)
			env := withEnv("REGISTRY_DATABASE="+database, "PATH="+filepath.Dir(binary))
			refused := run(t, env, binary, "serve", "--listen", everyAddress)
			command := regexp.MustCompile(`registry token create .*`).FindString(refused.stderr)
			if refused.status != 2 || command == "" || strings.Contains(refused.stderr, "database-password") {
				t.Fatalf("status %d:\n%s", refused.status, refused.stderr)
			}
			made := run(t, env, "sh", "-c", command)
			if made.status != 0 {
				t.Fatalf("%s: %s", command, made.stderr)
			}
			server := serveWide(t, database, nil)
			wantAccess(t, server, map[string]int{"": 401, "wrong": 401, strings.TrimSpace(made.stdout): 200})
		})
	}
}

func TestAccessWithTheAdminTokenOfTheEnvironment(t *testing.T) {
	t.Parallel()
	// A secret that was made from a file often ends in a line break.
	server := serveWide(t, newSQLiteFile(t), []string{"REGISTRY_ADMIN_TOKEN=" + adminSecret + "\n"})
	wantAccess(t, server, map[string]int{"": 401, adminSecret + "x": 401, adminSecret: 200})
	must(t, errorOf(server.GetReadiness(t.Context())))

	made := run(t, withEnv("REGISTRY_URL="+server.URL, "REGISTRY_TOKEN="+adminSecret), binary, "token", "create", "dashboard")
	server.Token = strings.TrimSpace(made.stdout)
	wantAccess(t, server, map[string]int{server.Token: 200})
	if err := errorOf(server.Register(t.Context(), "sales", noted(""), api.RegisterParams{})); statusOf(err) != http.StatusForbidden {
		t.Errorf("a reader's write: got %v, want 403", err)
	}
}

func TestAccessWithTheAdminTokenOfAFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(file, []byte(adminSecret+"\n"), 0o600))
	wantAccess(t, serve(t, newSQLiteFile(t), "--admin-token-file", file), map[string]int{"": 401, adminSecret: 200})
}

func TestAccessWithNoAuthIgnoresStoredTokens(t *testing.T) {
	t.Parallel()
	server := serveWide(t, newSQLiteFile(t), nil, "--no-auth")
	issueToken(t, server)
	wantAccess(t, server, map[string]int{"": 200, "wrong": 200})
}

func TestAccessEndsOnEveryServerWhenATokenIsRevoked(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, database string) {
		first, second := serve(t, database), serve(t, database)
		admin := issueToken(t, first)
		waitUntil(t, "the first token closes the second server", func() bool { return listAs(t, second, "") == http.StatusUnauthorized })
		token, err := first.CreateToken(t.Context(), api.NewToken{Name: "ingest", Role: "writer"})
		must(t, err)
		wantAccess(t, second, map[string]int{token.Token: 200})

		if got := run(t, nil, binary, "token", "revoke", "ingest", "--url", first.URL, "--token", admin); got.status != 0 {
			t.Fatal(got.stderr)
		}
		revoked := time.Now()
		wantAccess(t, first, map[string]int{token.Token: 401})
		waitUntil(t, "the second server refuses it", func() bool { return listAs(t, second, token.Token) == http.StatusUnauthorized })
		if lag := time.Since(revoked); lag > 5*time.Second {
			t.Errorf("the token worked for another %s", lag)
		}
	})
}

// selfSigned writes a certificate for 127.0.0.1, and its key.
func selfSigned(t *testing.T) (certFile, keyFile string, roots *x509.CertPool) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	certFile, keyFile, roots = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem"), x509.NewCertPool()
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	roots.AppendCertsFromPEM(text)
	must(t, os.WriteFile(certFile, text, 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return certFile, keyFile, roots
}

// serveTLS starts a server whose client speaks HTTP/2.
func serveTLS(t *testing.T, flags ...string) (server *process, certFile string) {
	certFile, keyFile, roots := selfSigned(t)
	server = serve(t, newSQLiteFile(t), append(flags, "--tls-cert", certFile, "--tls-key", keyFile)...)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP2(true)
	server.HTTP = &http.Client{Transport: transport}
	return server, certFile
}

func TestAccessOverTLS(t *testing.T) {
	t.Parallel()
	server, certFile := serveTLS(t)
	must(t, errorOf(server.Observe(t.Context(), "sales", strings.NewReader("id\n1\n"), api.ObserveParams{})))
	plain := api.Client{URL: strings.Replace(server.URL, "https:", "http:", 1)}
	if _, err := plain.GetHealth(t.Context()); err == nil {
		t.Error("plain HTTP was served")
	}
	if got := run(t, nil, binary, "list", "--url", server.URL); got.status != 2 || !strings.Contains(got.stderr, "certificate") {
		t.Errorf("with an unknown certificate: status %d, %q", got.status, got.stderr)
	}
	if runtime.GOOS == "linux" {
		if got := run(t, withEnv("SSL_CERT_FILE="+certFile), binary, "list", "--url", server.URL); !strings.Contains(got.stdout, "sales") {
			t.Errorf("with a trusted certificate: %q", got.stderr)
		}
	}
}

func TestAccessOverTLSOutlastsARenewal(t *testing.T) {
	t.Parallel()
	certFile, keyFile, oldRoots := selfSigned(t)
	newCert, newKey, newRoots := selfSigned(t)
	server := serve(t, newSQLiteFile(t), "--tls-cert", certFile, "--tls-key", keyFile)
	trusted := func(roots *x509.CertPool) bool {
		transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
		client := api.Client{URL: server.URL, HTTP: &http.Client{Transport: transport}}
		return errorOf(client.GetHealth(t.Context())) == nil
	}
	must(t, os.Rename(newCert, certFile))
	waitUntil(t, "half a renewal is noticed", func() bool {
		if !trusted(oldRoots) {
			t.Fatal("the earlier certificate is gone before the new key is there")
		}
		return strings.Contains(server.log.String(), "the earlier certificate stays")
	})
	must(t, os.Rename(newKey, keyFile))
	waitUntil(t, "the new certificate is served", func() bool { return trusted(newRoots) })
}

func TestAccessSettingsThatAreRefusedShowNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	unknown, password := withPassword(t, strings.Replace(pgtest.URL(t), "/test_", "/absent_", 1))
	for _, tc := range []struct {
		name, want string
		args       []string
	}{
		{"a short admin token", "at least 16 characters", []string{"serve", "--admin-token", secret}},
		{"an admin token with no auth", "contradict", []string{"serve", "--no-auth", "--admin-token", secret + adminSecret}},
		{"an empty token file", "is empty", []string{"serve", "--admin-token-file", os.DevNull}},
		{"a certificate that is not there", "--tls-cert", []string{"serve", "--tls-cert", "no.pem", "--tls-key", "no.pem"}},
		{"an unknown database", "does not exist", []string{"serve", "--database", unknown}},
		{"a malformed URL", "percent-encoded", []string{"serve", "--database", "postgres://me:" + secret + "%@127.0.0.1/db"}},
		{"a slash in the password", "percent-encoded", []string{"export", "--database", "postgres://127.0.0.1:1/" + secret + "@127.0.0.1/db"}},
		{"another database's URL", "not mysql://", []string{"serve", "--database", "mysql://me:" + secret + "@127.0.0.1/db"}},
		{"keywords, to a server", "not by keywords", []string{"serve", "--database", "host=127.0.0.1 password=" + secret}},
		{"keywords, to a command", "not by keywords", []string{"export", "--database", "host=127.0.0.1 password=" + secret}},
	} {
		got := run(t, func(cmd *exec.Cmd) {
			withEnv("REGISTRY_LISTEN=127.0.0.1:0")(cmd)
			cmd.Dir = t.TempDir()
		}, binary, tc.args...)
		if got.status != 2 || !strings.Contains(got.stderr, tc.want) || strings.Contains(got.stderr, secret) || strings.Contains(got.stderr, ":"+password+"@") {
			t.Errorf("%s: status %d, %q", tc.name, got.status, got.stderr)
		}
	}
}

func TestAccessLogsAndMetricsHoldNoSecret(t *testing.T) {
	t.Parallel()
	direct, password := withPassword(t, pgtest.URL(t))
	proxy, database := faultproxy.StartURL(t, direct)
	server := serve(t, database, "--admin-token", adminSecret, "--log-level", "debug", "--log-format", "json")
	server.Token = adminSecret
	token := issueToken(t, server)
	hook, err := server.CreateWebhook(t.Context(), api.NewWebhook{URL: "https://hooks.example.com/path-secret", Sources: []string{"quiet"}})
	must(t, err)
	listAs(t, server, "mistyped-secret")
	ask(t, server, "POST", "/v1/sources/salaries/samples?type=pay:long&null=query-secret", "pay\ncell-secret\n")
	ask(t, server, "GET", "/no/such/salaries", "")
	proxy.Refuse()
	awaitReadiness(t, server, "degraded")
	_, outage := ask(t, server, "GET", "/v1/sources", "")
	_, metrics := ask(t, server, "GET", "/metrics", "")
	server.stop()

	log := server.log.String()
	for _, secret := range []string{adminSecret, token, hook.Secret, "path-secret", "mistyped-secret", "query-secret", "cell-secret", ":" + password + "@"} {
		if strings.Contains(log+outage+metrics, secret) {
			t.Errorf("%q is shown", secret)
		}
	}
	if strings.Contains(metrics, "salaries") {
		t.Error("a metric's label holds what a client chose")
	}
	callers := map[string]bool{}
	for line := range strings.Lines(log) {
		var entry struct {
			Msg, Caller string
			RequestID   string `json:"request_id"`
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.Msg == "request" && entry.RequestID == "" {
			t.Errorf("not JSON, or a request without an id: %s", line)
		}
		callers[entry.Caller] = true
	}
	if !callers["admin-token"] || !callers["operator"] {
		t.Errorf("the log names the callers %v", callers)
	}
}

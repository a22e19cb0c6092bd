package tests

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
	"net"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	rsakitjwt "rsakit/jwt"
)

func TestCertificateAndHandshakes(t *testing.T) {
	private, _ := wrap(usualKey)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{"example.test"},
		NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	var certificate *x509.Certificate
	for _, algorithm := range []x509.SignatureAlgorithm{x509.SHA384WithRSAPSS, x509.SHA256WithRSA} {
		template.SignatureAlgorithm = algorithm
		takes(t, work{sign: 1}, func() {
			certificate = must(x509.ParseCertificate(must(
				x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))))
		})
		agree(t, outcome{}, of(nil, certificate.CheckSignatureFrom(certificate)))
	}

	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	identity := tls.Certificate{Certificate: [][]byte{certificate.Raw}, PrivateKey: private}
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		near, far := net.Pipe()
		server := tls.Server(far,
			&tls.Config{Certificates: []tls.Certificate{identity}, SessionTicketsDisabled: true})
		client := tls.Client(near, &tls.Config{
			RootCAs: roots, ServerName: "example.test", MinVersion: version, MaxVersion: version})
		takes(t, work{sign: 1}, func() {
			served := make(chan error)
			go func() { served <- server.Handshake() }()
			agree(t, outcome{}, of(nil, client.Handshake()))
			agree(t, outcome{}, of(nil, <-served))
		})
	}
}

func TestTokens(t *testing.T) {
	private, public := wrap(usualKey)
	rsakitjwt.Register()
	parse := func(token string, key any) error {
		_, err := jwt.Parse(token, func(*jwt.Token) (any, error) { return key, nil })
		return err
	}
	for _, stock := range []jwt.SigningMethod{
		jwt.SigningMethodRS256, jwt.SigningMethodRS384, jwt.SigningMethodRS512,
		jwt.SigningMethodPS256, jwt.SigningMethodPS384, jwt.SigningMethodPS512,
	} {
		ours := jwt.GetSigningMethod(stock.Alg())
		for _, keys := range [][2]any{{private, public}, {usualKey, &usualKey.PublicKey}} {
			takes(t, work{sign: 1, verify: 2}, func() {
				signature := must(ours.Sign("text", keys[0]))
				agree(t, outcome{}, of(nil, stock.Verify("text", signature, &usualKey.PublicKey)))
				token := must(jwt.New(stock).SignedString(usualKey))
				agree(t, outcome{}, of(nil, parse(token, keys[1])))
				forged := token[:len(token)-9] + "AAAAAAAAA"
				if err := parse(forged, keys[1]); !errors.Is(err, jwt.ErrTokenSignatureInvalid) {
					t.Error(err)
				}
			})
		}
		for _, key := range []any{nil, []byte("secret"), *usualKey} {
			agree(t, of(stock.Sign("text", key)), of(ours.Sign("text", key)))
			agree(t, of(nil, stock.Verify("text", nil, key)), of(nil, ours.Verify("text", nil, key)))
		}
	}
}

// Package rsakitjwt gives golang-jwt signing methods that run on rsakit.
//
// They take rsakit's keys, or crypto/rsa's, which they wrap and remember for up to a minute.
package rsakitjwt

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"

	"github.com/golang-jwt/jwt/v5"

	"rsakit"
)

// These stand for jwt.SigningMethodRS256 and its kin, and follow their options.
var (
	RS256 = &Method{pkcs1: jwt.SigningMethodRS256}
	RS384 = &Method{pkcs1: jwt.SigningMethodRS384}
	RS512 = &Method{pkcs1: jwt.SigningMethodRS512}
	PS256 = &Method{pss: jwt.SigningMethodPS256}
	PS384 = &Method{pss: jwt.SigningMethodPS384}
	PS512 = &Method{pss: jwt.SigningMethodPS512}
)

// Register makes golang-jwt use these methods in parsing, and return them from GetSigningMethod.
//
// A parsed token's Method is then a *Method. So a key function that asks for a
// *jwt.SigningMethodRSA refuses every token: use jwt.WithValidMethods instead.
func Register() {
	for _, method := range []*Method{RS256, RS384, RS512, PS256, PS384, PS512} {
		method := method
		jwt.RegisterSigningMethod(method.Alg(), func() jwt.SigningMethod { return method })
	}
}

// Method is a jwt.SigningMethod.
type Method struct {
	// One of the two is set.
	pkcs1 *jwt.SigningMethodRSA
	pss   *jwt.SigningMethodRSAPSS
}

// Alg returns the name in a token's header.
func (m *Method) Alg() string { return m.stock().Alg() }

// Sign takes an *rsakit.PrivateKey or an *rsa.PrivateKey.
func (m *Method) Sign(text string, key any) ([]byte, error) {
	signer := privateKeys.find(key)
	if signer == nil {
		return m.stock().Sign(text, key)
	}
	hash, digest, err := m.digest(text)
	if err != nil {
		return nil, err
	}
	if m.pss == nil {
		return signer.Sign(rand.Reader, digest, hash)
	}
	var opts rsa.PSSOptions
	if m.pss.Options != nil {
		opts = *m.pss.Options
	}
	if opts.Hash == 0 {
		opts.Hash = hash
	}
	return signer.Sign(rand.Reader, digest, &opts)
}

// Verify takes an *rsakit.PublicKey or an *rsa.PublicKey.
func (m *Method) Verify(text string, signature []byte, key any) error {
	verifier := publicKeys.find(key)
	if verifier == nil {
		return m.stock().Verify(text, signature, key)
	}
	hash, digest, err := m.digest(text)
	if err != nil {
		return err
	}
	if m.pss == nil {
		return verifier.VerifyPKCS1v15(hash, digest, signature)
	}
	opts := m.pss.VerifyOptions
	if opts == nil {
		opts = m.pss.Options
	}
	return verifier.VerifyPSS(hash, digest, signature, opts)
}

// stock has golang-jwt's own answer to a key of the wrong type.
func (m *Method) stock() jwt.SigningMethod {
	if m.pss != nil {
		return m.pss
	}
	return m.pkcs1
}

func (m *Method) digest(text string) (crypto.Hash, []byte, error) {
	base := m.pkcs1
	if m.pss != nil {
		base = m.pss.SigningMethodRSA
	}
	if !base.Hash.Available() {
		return 0, nil, jwt.ErrHashUnavailable
	}
	hasher := base.Hash.New()
	hasher.Write([]byte(text))
	return base.Hash, hasher.Sum(nil), nil
}

var (
	privateKeys = cache[rsa.PrivateKey, rsakit.PrivateKey]{
		wrap: rsakit.NewPrivateKey,
		matches: func(key *rsa.PrivateKey, wrapped *rsakit.PrivateKey) bool {
			return key.D == wrapped.RSA().D && same(&key.PublicKey, &wrapped.RSA().PublicKey)
		},
	}
	publicKeys = cache[rsa.PublicKey, rsakit.PublicKey]{
		wrap: rsakit.NewPublicKey,
		matches: func(key *rsa.PublicKey, wrapped *rsakit.PublicKey) bool {
			return same(key, wrapped.RSA())
		},
	}
)

func same(key, copied *rsa.PublicKey) bool {
	return key.N != nil && key.E == copied.E && key.N.Cmp(copied.N) == 0
}

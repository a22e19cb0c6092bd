package rsakit

import (
	"crypto"
	"crypto/rsa"
	"errors"
	"math"
	"math/big"
)

// Under this size, whether crypto/rsa refuses a key depends on its release and on GODEBUG. From
// this size on, every hash has room in a signature.
const leastBits = 1024

// PublicKey verifies signatures. It is safe for concurrent use, and the collector frees it.
type PublicKey struct {
	std    rsa.PublicKey
	native *nativePublic // Nil if rsakit does not take the key.
}

// NewPublicKey copies a key. Any fault in it but a missing modulus shows when it is used, as it
// does in crypto/rsa.
func NewPublicKey(key *rsa.PublicKey) (*PublicKey, error) {
	if key == nil || key.N == nil {
		return nil, errors.New("rsakit: the public key has no modulus")
	}
	k := &PublicKey{std: copyOf(key)}
	if takesKey(key) {
		k.native = newNativePublic(key.N, big.NewInt(int64(key.E)))
	}
	return k, nil
}

func copyOf(key *rsa.PublicKey) rsa.PublicKey {
	return rsa.PublicKey{N: new(big.Int).Set(key.N), E: key.E}
}

func takesKey(key *rsa.PublicKey) bool {
	return active && key.N.Sign() > 0 && key.N.BitLen() >= leastBits &&
		key.E > 0 && key.E <= math.MaxInt32
}

// RSA returns the key in crypto/rsa's form. Do not change it.
func (k *PublicKey) RSA() *rsa.PublicKey { return &k.std }

// VerifyPKCS1v15 is rsa.VerifyPKCS1v15. It returns nil for a good signature.
func (k *PublicKey) VerifyPKCS1v15(hash crypto.Hash, digest, signature []byte) error {
	if k.native != nil && takesHash(hash) && len(digest) == hash.Size() {
		verifying.taken.Add(1)
		return k.native.verify(scheme{hash: hash}, digest, signature)
	}
	verifying.forwarded.Add(1)
	return rsa.VerifyPKCS1v15(&k.std, hash, digest, signature)
}

// VerifyPSS is rsa.VerifyPSS. It returns nil for a good signature. Nil options accept any salt.
func (k *PublicKey) VerifyPSS(
	hash crypto.Hash, digest, signature []byte, opts *rsa.PSSOptions,
) error {
	saltLength := rsa.PSSSaltLengthAuto
	if opts != nil {
		saltLength = opts.SaltLength
	}
	s, ok := pssScheme(&k.std, hash, saltLength)
	if k.native != nil && ok && len(digest) == hash.Size() {
		verifying.taken.Add(1)
		return k.native.verify(s, digest, signature)
	}
	verifying.forwarded.Add(1)
	return rsa.VerifyPSS(&k.std, hash, digest, signature, opts)
}

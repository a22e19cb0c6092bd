package rsakit

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"io"
	"math/big"
)

// PrivateKey is a crypto.Signer and a crypto.Decrypter. It is safe for concurrent use. The
// collector frees it, and wipes the C library's copy of the secrets.
type PrivateKey struct {
	std    rsa.PrivateKey
	native *nativePrivate // Nil if rsakit does not take the key.
}

// NewPrivateKey wraps a key, whose secret numbers must not change afterwards. It returns the error
// of the key's Validate, unless the key has no primes, which crypto/rsa signs without.
func NewPrivateKey(key *rsa.PrivateKey) (*PrivateKey, error) {
	if key == nil || key.N == nil || key.D == nil {
		return nil, errors.New("rsakit: the private key has no modulus or no private exponent")
	}
	if len(key.Primes) != 0 {
		if err := key.Validate(); err != nil {
			return nil, err
		}
	}
	k := &PrivateKey{std: *key}
	k.std.PublicKey = copyOf(&key.PublicKey)
	if takesKey(&key.PublicKey) {
		k.native = newNativePrivate(numbersOf(key)...)
	}
	return k, nil
}

// numbersOf lists them in the order of PKCS#1. The C library derives those that are nil.
func numbersOf(key *rsa.PrivateKey) []*big.Int {
	numbers := []*big.Int{key.N, big.NewInt(int64(key.E)), key.D}
	if len(key.Primes) < 2 {
		return numbers
	}
	crt := &key.Precomputed
	numbers = append(numbers, key.Primes[0], key.Primes[1], crt.Dp, crt.Dq, crt.Qinv)
	for _, prime := range key.Primes[2:] {
		numbers = append(numbers, prime, nil, nil)
	}
	return numbers
}

// Public returns an *rsa.PublicKey, which is what crypto/tls and crypto/x509 look for.
func (k *PrivateKey) Public() crypto.PublicKey { return &k.std.PublicKey }

// RSA returns the key in crypto/rsa's form, as crypto/x509 marshals it. Do not change it.
func (k *PrivateKey) RSA() *rsa.PrivateKey { return &k.std }

// Sign is the Sign of an *rsa.PrivateKey: PSS given an *rsa.PSSOptions, with a salt from random,
// and otherwise PKCS#1 v1.5.
func (k *PrivateKey) Sign(random io.Reader, digest []byte, opts crypto.SignerOpts) ([]byte, error) {
	s, ok := signingScheme(&k.std.PublicKey, opts)
	if k.native == nil || !ok || len(digest) != s.hash.Size() {
		signing.forwarded.Add(1)
		return k.std.Sign(random, digest, opts)
	}
	signing.taken.Add(1)
	var salt []byte
	if s.pss {
		salt = make([]byte, s.saltLength)
		if _, err := io.ReadFull(random, salt); err != nil {
			return nil, err
		}
	}
	return k.native.sign(s, digest, salt, k.std.Size())
}

// SignBatch signs each digest as Sign does, with salts from the operating system. It fills the
// CPU's vector lanes, on one thread, and does best with a multiple of eight. It returns every
// signature or none.
func (k *PrivateKey) SignBatch(digests [][]byte, opts crypto.SignerOpts) ([][]byte, error) {
	s, ok := signingScheme(&k.std.PublicKey, opts)
	for _, digest := range digests {
		ok = ok && len(digest) == s.hash.Size()
	}
	if k.native != nil && ok {
		signing.taken.Add(uint64(len(digests)))
		return k.native.signBatch(s, digests, k.std.Size())
	}
	signatures := make([][]byte, len(digests))
	for i, digest := range digests {
		var err error
		if signatures[i], err = k.Sign(rand.Reader, digest, opts); err != nil {
			return nil, fmt.Errorf("rsakit: digest %d: %w", i, err)
		}
	}
	return signatures, nil
}

// Decrypt is the Decrypt of an *rsa.PrivateKey. rsakit takes OAEP. It leaves PKCS#1 v1.5 to
// crypto/rsa, which answers bad padding with an error where rsakit would make up a message.
func (k *PrivateKey) Decrypt(
	random io.Reader, ciphertext []byte, opts crypto.DecrypterOpts,
) ([]byte, error) {
	if oaep, ok := opts.(*rsa.OAEPOptions); ok && k.native != nil && k.takes(oaep, ciphertext) {
		decrypting.taken.Add(1)
		return k.native.decrypt(oaep.Hash, mgfHash(oaep), oaep.Label, ciphertext)
	}
	decrypting.forwarded.Add(1)
	return k.std.Decrypt(random, ciphertext, opts)
}

// crypto/rsa also opens a ciphertext that has lost its leading zeros.
func (k *PrivateKey) takes(opts *rsa.OAEPOptions, ciphertext []byte) bool {
	size := k.std.Size()
	return takesHash(opts.Hash) && takesHash(mgfHash(opts)) &&
		len(ciphertext) == size && size >= 2*opts.Hash.Size()+2
}

const mostBits = 16384

// A test may replace rand.Reader later.
var systemRandom = rand.Reader

// GenerateKey is rsa.GenerateKey. rsakit draws from the operating system, so it takes the job only
// if random is crypto/rand's Reader or nil.
func GenerateKey(random io.Reader, bits int) (*rsa.PrivateKey, error) {
	fromSystem := rand.Reader == systemRandom && (random == nil || random == systemRandom)
	if !active || !fromSystem || bits < leastBits || bits > mostBits {
		generating.forwarded.Add(1)
		return rsa.GenerateKey(random, bits)
	}
	generating.taken.Add(1)
	x, err := generateNumbers(bits)
	if err != nil {
		return nil, err
	}
	key := &rsa.PrivateKey{
		PublicKey:   rsa.PublicKey{N: x[0], E: int(x[1].Int64())},
		D:           x[2],
		Primes:      []*big.Int{x[3], x[4]},
		Precomputed: rsa.PrecomputedValues{Dp: x[5], Dq: x[6], Qinv: x[7]},
	}
	key.Precompute()
	return key, nil
}

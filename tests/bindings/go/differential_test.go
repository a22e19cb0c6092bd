package tests

import (
	"crypto"
	_ "crypto/md5"
	cryptorand "crypto/rand"
	"crypto/rsa"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"fmt"
	"io"
	"math/big"
	"math/rand"
	"testing"

	"rsakit"
)

var hashes = []crypto.Hash{crypto.SHA1, crypto.SHA224, crypto.SHA256, crypto.SHA384, crypto.SHA512}

func TestAgreesWithStock(t *testing.T) {
	keys := []*rsa.PrivateKey{
		seededKey(512, 2, 65537), seededKey(1025, 2, 3), seededKey(1024, 3, 17), usualKey}
	if *long {
		keys = append(keys, seededKey(1031, 2, 1<<31-1), seededKey(2047, 2, 65537),
			seededKey(3072, 2, 65537), seededKey(4096, 2, 65537), seededKey(4096, 4, 65537),
			seededKey(8192, 5, 65537))
	}
	for _, key := range keys {
		t.Run(fmt.Sprint(key.N.BitLen(), " bits ", len(key.Primes), " primes"), func(t *testing.T) {
			private, public := wrap(key)
			s := sides{t, key, private, public, seeded(1)}
			for _, hash := range append(hashes, crypto.MD5, crypto.SHA512_256) {
				s.signatures(hash)
				s.oaep(hash)
			}
			s.pkcs1Decryption()
		})
	}
}

type sides struct {
	t       *testing.T
	stock   *rsa.PrivateKey
	private *rsakit.PrivateKey
	public  *rsakit.PublicKey
	random  *rand.Rand
}

// repeated gives the same salt even to a release of Go that skips a byte at random. Keep it
// under 128: Go 1.19 draws its blinding factor again until it is less than the modulus.
type repeated byte

func (r repeated) Read(data []byte) (int, error) {
	for i := range data {
		data[i] = byte(r)
	}
	return len(data), nil
}

// ifTaken is 1 if rsakit should take a sound operation with this hash.
func (s sides) ifTaken(hash crypto.Hash) uint64 {
	if s.stock.N.BitLen() < 1024 || hash == crypto.MD5 || hash == crypto.SHA512_256 {
		return 0
	}
	return 1
}

func (s sides) signatures(hash crypto.Hash) {
	digest := randomBytes(s.random, hash.Size())
	most := (s.stock.N.BitLen()+6)/8 - hash.Size() - 2
	salts := []int{rsa.PSSSaltLengthAuto, rsa.PSSSaltLengthEqualsHash, 1, most, most + 1, -2}
	options := []crypto.SignerOpts{hash, crypto.Hash(0)}
	for _, salt := range salts {
		options = append(options, &rsa.PSSOptions{Hash: hash, SaltLength: salt})
	}
	for _, opts := range options {
		source := repeated(1 + s.random.Intn(127))
		stock := sign(s.stock, source, digest, opts)
		var expected work
		if stock.err == nil && opts.HashFunc() != 0 {
			expected.sign = s.ifTaken(hash)
		}
		takes(s.t, expected, func() {
			agree(s.t, stock, sign(s.private, source, digest, opts), opts)
		})
		if opts.HashFunc() != 0 {
			agree(s.t, sign(s.stock, source, digest[1:], opts),
				sign(s.private, source, digest[1:], opts), opts)
		}
		if stock.err != nil {
			continue
		}
		takes(s.t, work{verify: 2 * s.ifTaken(hash)}, func() { s.verify(hash, digest, stock.data, 0) })
		for _, salt := range salts {
			s.verify(hash, digest, stock.data, salt)
		}
		s.verify(hash, digest[1:], stock.data, 0)
		s.verify(hash, s.flipped(digest), stock.data, 0)
		for _, signature := range s.damaged(stock.data) {
			s.verify(hash, digest, signature, 0)
		}
		if rsakit.Status().Active && s.ifTaken(hash) == 1 {
			// Go 1.19 accepts this, against RFC 8017, so it is no oracle here.
			beyond, refusal := s.plusModulus(stock.data), of(nil, rsa.ErrVerification)
			agree(s.t, refusal, of(nil, s.public.VerifyPKCS1v15(hash, digest, beyond)))
			agree(s.t, refusal, of(nil, s.public.VerifyPSS(hash, digest, beyond, nil)))
		}
	}
}

func (s sides) verify(hash crypto.Hash, digest, signature []byte, salt int) {
	s.t.Helper()
	key, opts := &s.stock.PublicKey, &rsa.PSSOptions{SaltLength: salt}
	if salt == rsa.PSSSaltLengthAuto {
		opts = nil
	}
	agree(s.t, of(nil, rsa.VerifyPKCS1v15(key, hash, digest, signature)),
		of(nil, s.public.VerifyPKCS1v15(hash, digest, signature)), hash)
	agree(s.t, verdict(func() error { return rsa.VerifyPSS(key, hash, digest, signature, opts) }),
		verdict(func() error { return s.public.VerifyPSS(hash, digest, signature, opts) }), hash, salt)
}

// Go 1.19 panics at a negative salt length.
func (o *outcome) catch() {
	if thrown := recover(); thrown != nil {
		o.err = fmt.Errorf("panic: %v", thrown)
	}
}

func sign(key crypto.Signer, random io.Reader, digest []byte, opts crypto.SignerOpts) (o outcome) {
	defer o.catch()
	return of(key.Sign(random, digest, opts))
}

func verdict(verify func() error) (o outcome) {
	defer o.catch()
	return of(nil, verify())
}

func (s sides) flipped(data []byte) []byte {
	flipped := append([]byte(nil), data...)
	flipped[s.random.Intn(len(data))] ^= 1 << s.random.Intn(8)
	return flipped
}

func (s sides) damaged(block []byte) [][]byte {
	return [][]byte{s.flipped(block), block[1:], append([]byte{0}, block...), nil,
		make([]byte, len(block)), s.stock.N.Bytes()}
}

func (s sides) plusModulus(block []byte) []byte {
	return new(big.Int).Add(s.stock.N, new(big.Int).SetBytes(block)).Bytes()
}

func (s sides) decrypt(ciphertext []byte, opts crypto.DecrypterOpts) {
	s.t.Helper()
	agree(s.t, of(s.stock.Decrypt(repeated(7), ciphertext, opts)),
		of(s.private.Decrypt(repeated(7), ciphertext, opts)), opts)
}

func (s sides) oaep(hash crypto.Hash) {
	opts := &rsa.OAEPOptions{Hash: hash, Label: randomBytes(s.random, s.random.Intn(3))}
	room := s.stock.Size() - 2*hash.Size() - 2
	if room < 0 {
		s.decrypt(make([]byte, s.stock.Size()), opts)
		return
	}
	var ciphertext []byte
	for _, size := range []int{0, room} {
		ciphertext = must(rsa.EncryptOAEP(hash.New(), s.random, &s.stock.PublicKey,
			randomBytes(s.random, size), opts.Label))
		takes(s.t, work{decrypt: s.ifTaken(hash)}, func() { s.decrypt(ciphertext, opts) })
	}
	s.decrypt(ciphertext, &rsa.OAEPOptions{Hash: hash, Label: []byte("another")})
	for _, damaged := range append(s.damaged(ciphertext), s.plusModulus(ciphertext)) {
		s.decrypt(damaged, opts)
	}
}

func (s sides) pkcs1Decryption() {
	ciphertext, err := rsa.EncryptPKCS1v15(s.random, &s.stock.PublicKey, make([]byte, 16))
	if err != nil {
		return // This release of Go refuses so small a key.
	}
	for _, given := range [][]byte{ciphertext, s.flipped(ciphertext)} {
		s.decrypt(given, nil)
		s.decrypt(given, &rsa.PKCS1v15DecryptOptions{SessionKeyLen: 16})
		s.decrypt(given, "no options")
	}
}

func TestOddKeys(t *testing.T) {
	digest := digestOf(crypto.SHA256, "hello")
	signature := must(usualKey.Sign(nil, digest, crypto.SHA256))
	n, d := usualKey.N, usualKey.D
	for _, key := range []rsa.PublicKey{{N: n, E: 0}, {N: n, E: 1}, {N: n, E: 4}, {N: n, E: -65537},
		{N: n, E: 1<<32 + 1}, {N: new(big.Int).Add(n, big.NewInt(1)), E: 65537}} {
		key := key
		takes(t, work{}, func() {
			agree(t, of(nil, rsa.VerifyPKCS1v15(&key, crypto.SHA256, digest, signature)),
				of(nil, must(rsakit.NewPublicKey(&key)).VerifyPKCS1v15(crypto.SHA256, digest, signature)))
		})
	}
	for _, primes := range [][]*big.Int{nil, usualKey.Primes} {
		key := must(rsakit.NewPrivateKey(
			&rsa.PrivateKey{PublicKey: usualKey.PublicKey, D: d, Primes: primes}))
		takes(t, work{sign: 1}, func() {
			agree(t, of(signature, nil), of(key.Sign(nil, digest, crypto.SHA256)))
		})
	}
	wrong := &rsa.PrivateKey{PublicKey: usualKey.PublicKey, D: big.NewInt(3), Primes: usualKey.Primes}
	for _, key := range []*rsa.PrivateKey{nil, {}, {PublicKey: usualKey.PublicKey}, wrong} {
		if _, err := rsakit.NewPrivateKey(key); err == nil {
			t.Errorf("accepted %v", key)
		}
	}
	if _, err := rsakit.NewPublicKey(&rsa.PublicKey{}); err == nil {
		t.Error("accepted a key with no modulus")
	}
	private, _ := wrap(usualKey)
	pss := &rsa.PSSOptions{Hash: crypto.SHA256}
	agree(t, of(usualKey.Sign(io.MultiReader(), digest, pss)),
		of(private.Sign(io.MultiReader(), digest, pss)), "an empty random source")
}

func TestSignBatch(t *testing.T) {
	key := seededKey(1024, 2, 65537)
	private, _ := wrap(key)
	pss := &rsa.PSSOptions{Hash: crypto.SHA256, SaltLength: 20}
	for _, count := range []int{0, 1, 9, 65} {
		digests := make([][]byte, count)
		for i := range digests {
			digests[i] = digestOf(crypto.SHA256, fmt.Sprint(i))
		}
		takes(t, work{sign: 2 * uint64(count)}, func() {
			plain := must(private.SignBatch(digests, crypto.SHA256))
			salted := must(private.SignBatch(digests, pss))
			if len(plain) != count || len(salted) != count {
				t.Fatal(len(plain), len(salted))
			}
			for i, digest := range digests {
				agree(t, of(key.Sign(nil, digest, crypto.SHA256)), of(plain[i], nil))
				agree(t, outcome{},
					of(nil, rsa.VerifyPSS(&key.PublicKey, crypto.SHA256, digest, salted[i], pss)))
				_ = append(plain[i], 1, 2, 3) // It must not run into the next.
			}
		})
		if all, err := private.SignBatch(append(digests, nil), crypto.SHA256); all != nil || err == nil {
			t.Error("signed an empty digest")
		}
	}
}

func TestGenerateKey(t *testing.T) {
	digest := digestOf(crypto.SHA256, "hello")
	for _, job := range []struct {
		random io.Reader
		bits   int
		taken  uint64
	}{{cryptorand.Reader, 1024, 1}, {cryptorand.Reader, 1031, 1}, {seeded(1), 1024, 0}} {
		takes(t, work{generate: job.taken}, func() {
			key := must(rsakit.GenerateKey(job.random, job.bits))
			if key.Validate() != nil || key.N.BitLen() != job.bits || key.E != 65537 {
				t.Fatal(key.Validate(), key.N.BitLen(), key.E)
			}
			signature := must(key.Sign(nil, digest, crypto.SHA256))
			agree(t, outcome{},
				of(nil, rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest, signature)))
		})
	}
	_, stock := rsa.GenerateKey(cryptorand.Reader, 512)
	_, ours := rsakit.GenerateKey(cryptorand.Reader, 512)
	agree(t, of(nil, stock), of(nil, ours))
}

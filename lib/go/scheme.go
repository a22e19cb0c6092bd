package rsakit

import (
	"crypto"
	"crypto/rsa"
)

// A scheme is a signature padding that rsakit takes.
type scheme struct {
	hash       crypto.Hash
	pss        bool
	saltLength int // Or anySalt.
}

const anySalt = -1

func takesHash(hash crypto.Hash) bool {
	return hash >= crypto.SHA1 && hash <= crypto.SHA512 && hash.Available()
}

// longestSalt is negative if the key is too small for the hash.
func longestSalt(key *rsa.PublicKey, hash crypto.Hash) int {
	return (key.N.BitLen()+6)/8 - hash.Size() - 2
}

// pssScheme reads a salt length as crypto/rsa does. It fails for one that crypto/rsa should refuse.
func pssScheme(key *rsa.PublicKey, hash crypto.Hash, saltLength int) (s scheme, ok bool) {
	if !takesHash(hash) {
		return scheme{}, false
	}
	switch saltLength {
	case rsa.PSSSaltLengthAuto:
		return scheme{hash, true, anySalt}, true
	case rsa.PSSSaltLengthEqualsHash:
		saltLength = hash.Size()
	}
	return scheme{hash, true, saltLength}, saltLength > 0 && saltLength <= longestSalt(key, hash)
}

func signingScheme(key *rsa.PublicKey, opts crypto.SignerOpts) (s scheme, ok bool) {
	pss, isPSS := opts.(*rsa.PSSOptions)
	if !isPSS {
		hash := opts.HashFunc()
		return scheme{hash: hash}, takesHash(hash)
	}
	s, ok = pssScheme(key, pss.Hash, pss.SaltLength)
	if ok && s.saltLength == anySalt {
		s.saltLength = longestSalt(key, s.hash)
	}
	return s, ok
}

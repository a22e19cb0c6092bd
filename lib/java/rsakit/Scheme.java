package rsakit;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.SignatureException;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;

/** A padding that rsakit takes: PSS, or PKCS#1 v1.5 if {@code mgf1Hash} is null. */
record Scheme(Hash hash, Hash mgf1Hash, int saltLength) {
    /** In the order of the names in jni.cpp. */
    enum Hash {
        SHA1("SHA-1", 20),
        SHA224("SHA-224", 28),
        SHA256("SHA-256", 32),
        SHA384("SHA-384", 48),
        SHA512("SHA-512", 64);

        private final String standardName;
        private final int size;

        Hash(String standardName, int size) {
            this.standardName = standardName;
            this.size = size;
        }

        /** Null for any other. */
        static Hash named(String name) {
            for (Hash hash : values()) {
                if (hash.standardName.equalsIgnoreCase(name) || hash.name().equalsIgnoreCase(name))
                    return hash;
            }
            return null;
        }

        MessageDigest newDigest() {
            try {
                return MessageDigest.getInstance(standardName);
            } catch (NoSuchAlgorithmException missing) {
                throw new ProviderException(missing);
            }
        }
    }

    static Scheme pkcs1(Hash hash) {
        return new Scheme(hash, null, 0);
    }

    /** From parameters that the platform has accepted. Null if rsakit does not take them. */
    static Scheme pss(AlgorithmParameterSpec parameters) {
        if (parameters instanceof PSSParameterSpec pss
                && pss.getMGFParameters() instanceof MGF1ParameterSpec mgf1) {
            Hash hash = Hash.named(pss.getDigestAlgorithm());
            Hash mgf1Hash = Hash.named(mgf1.getDigestAlgorithm());
            if (hash != null && mgf1Hash != null)
                return new Scheme(hash, mgf1Hash, pss.getSaltLength());
        }
        return null;
    }

    /** The platform's own check passes one byte too many if the length is 1 modulo 8. */
    boolean fits(int modulusBits) {
        return saltLength <= (modulusBits + 6) / 8 - hash.size - 2;
    }

    /** The salt comes from {@code random}, unless that is null. */
    byte[] sign(long key, byte[] digest, SecureRandom random) throws SignatureException {
        byte[] salt = null;
        if (random != null && saltLength > 0) {
            salt = new byte[saltLength];
            random.nextBytes(salt);
        }
        return Native.sign(key, hash.ordinal(), mgf1Index(), saltLength, digest, salt);
    }

    boolean verify(long key, byte[] digest, byte[] signature) {
        return Native.verify(key, hash.ordinal(), mgf1Index(), saltLength, digest, signature);
    }

    private int mgf1Index() {
        return mgf1Hash != null ? mgf1Hash.ordinal() : -1;
    }
}

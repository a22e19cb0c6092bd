package rsakit;

import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;

/**
 * Gives every key and parameter to the platform's Signature first, and then takes the operation if
 * it can.
 *
 * <p>The JDK accepts encodings that rsakit does not, such as a DigestInfo without its NULL, and
 * its releases refuse in different ways. So rsakit only ever accepts a signature: the message is
 * kept, and the platform judges whatever rsakit rejects.
 */
final class RsaSignature extends SignatureSpi {
    /** The platform verifies a longer message, where hashing takes most of the time anyway. */
    private static final int MOST_KEPT = 64 * 1024;

    private static final byte[] NOTHING = {};

    private final boolean pss;
    private Signature platform;
    /** Null while rsakit does not take the parameters. */
    private Scheme scheme;
    /** The last that the platform accepted. */
    private AlgorithmParameterSpec accepted;
    private boolean hasKey;

    /** Both are null if rsakit does not take the key. */
    private RSAPrivateKey signingKey;
    private RSAPublicKey verifyingKey;
    private SecureRandom random;

    /** Who has the message so far. */
    private enum Route { UNDECIDED, DIGEST, KEPT, PLATFORM }

    private Route route = Route.UNDECIDED;
    private MessageDigest digest;
    private byte[] kept = NOTHING;
    private int keptLength;

    /** The scheme is null for PSS, which gets it from parameters. */
    RsaSignature(Signature platform, Scheme scheme) {
        this.platform = platform;
        this.scheme = scheme;
        pss = scheme == null;
    }

    private interface Init {
        void apply(Signature signature) throws InvalidKeyException;
    }

    @Override
    protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
        engineInitSign(key, null);
    }

    @Override
    protected void engineInitSign(PrivateKey key, SecureRandom source) throws InvalidKeyException {
        if (init(signature -> signature.initSign(key, source)) && key instanceof RSAPrivateKey rsa)
            signingKey = rsa;
        random = source;
    }

    @Override
    protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
        if (init(signature -> signature.initVerify(key)) && key instanceof RSAPublicKey rsa)
            verifyingKey = rsa;
    }

    /** Returns whether rsakit may take the key. */
    private boolean init(Init init) throws InvalidKeyException {
        try {
            init.apply(platform);
        } catch (InvalidKeyException refusal) {
            if (hasKey || accepted == null) throw refusal;
            platform = providerThatTakes(init, refusal);
        }
        hasKey = true;
        signingKey = null;
        verifyingKey = null;
        reset();
        return Activation.get().active()
                && platform.getProvider().getName().equals(RsakitProvider.PLATFORM);
    }

    /**
     * Parameters bind a Signature to the first provider, so the JCA no longer looks for one that
     * can use a key in hardware. Without rsakit in front, that one might have been first.
     */
    private Signature providerThatTakes(Init init, InvalidKeyException refusal)
            throws InvalidKeyException {
        for (Provider provider : Security.getProviders()) {
            if (provider.getName().equals(RsakitProvider.PLATFORM)) break;
            if (provider instanceof RsakitProvider) continue;
            try {
                Signature other = Signature.getInstance(platform.getAlgorithm(), provider);
                other.setParameter(accepted);
                init.apply(other);
                return other;
            } catch (GeneralSecurityException alsoRefused) {
                continue;
            }
        }
        throw refusal;
    }

    @Override
    protected void engineSetParameter(AlgorithmParameterSpec parameters)
            throws InvalidAlgorithmParameterException {
        if (!pss) {
            platform.setParameter(parameters);
            return;
        }
        if (route == Route.DIGEST || route == Route.KEPT) {
            platform.setParameter(parameters); // A fault in them comes first.
            platform.setParameter(accepted);
            throw new ProviderException("Cannot set parameters during operations");
        }
        scheme = null; // A refusal may leave the platform with some of the new ones.
        digest = null;
        platform.setParameter(parameters);
        scheme = Scheme.pss(parameters);
        accepted = parameters;
    }

    @Override
    protected AlgorithmParameters engineGetParameters() {
        return platform.getParameters();
    }

    @Deprecated
    @Override
    protected void engineSetParameter(String name, Object value) {
        platform.setParameter(name, value);
    }

    @Deprecated
    @Override
    protected Object engineGetParameter(String name) {
        return platform.getParameter(name);
    }

    @Override
    protected void engineUpdate(byte data) throws SignatureException {
        engineUpdate(new byte[] {data}, 0, 1);
    }

    @Override
    protected void engineUpdate(byte[] data, int offset, int length) throws SignatureException {
        if (route == Route.UNDECIDED) route = chooseRoute();
        if (route == Route.KEPT && length > MOST_KEPT - keptLength) handOver();
        switch (route) {
            case DIGEST -> digest().update(data, offset, length);
            case KEPT -> keep(data, offset, length);
            default -> platform.update(data, offset, length);
        }
    }

    @Override
    protected void engineUpdate(ByteBuffer data) {
        if (scheme != null) {
            super.engineUpdate(data);
            return;
        }
        try {
            platform.update(data); // It has an exception of its own for missing parameters.
        } catch (SignatureException notInitialised) {
            throw new ProviderException(notInitialised);
        }
    }

    @Override
    protected byte[] engineSign() throws SignatureException {
        try {
            if (route == Route.UNDECIDED) route = chooseRoute();
            if (route != Route.DIGEST) {
                Operation.SIGN.forwarded.increment();
                return platform.sign();
            }
            try (var key = Keys.PRIVATE.hold(signingKey)) {
                Operation.SIGN.taken.increment();
                return scheme.sign(key.handle, digest().digest(), random);
            }
        } finally {
            reset();
        }
    }

    @Override
    protected boolean engineVerify(byte[] signature) throws SignatureException {
        try {
            if (route == Route.UNDECIDED) route = chooseRoute();
            if (route == Route.KEPT) {
                if (signature != null && accepts(signature)) {
                    Operation.VERIFY.taken.increment();
                    return true;
                }
                handOver();
            }
            Operation.VERIFY.forwarded.increment();
            return platform.verify(signature);
        } finally {
            reset();
        }
    }

    private Route chooseRoute() {
        if (scheme == null) return Route.PLATFORM;
        if (verifyingKey != null) return Route.KEPT;
        if (signingKey == null) return Route.PLATFORM;
        try (var key = Keys.PRIVATE.hold(signingKey)) {
            boolean taken = key.handle != 0 && scheme.fits(signingKey.getModulus().bitLength());
            return taken ? Route.DIGEST : Route.PLATFORM;
        }
    }

    private boolean accepts(byte[] signature) {
        try (var key = Keys.PUBLIC.hold(verifyingKey)) {
            if (key.handle == 0) return false;
            digest().update(kept, 0, keptLength);
            return scheme.verify(key.handle, digest().digest(), signature);
        }
    }

    private void keep(byte[] data, int offset, int length) {
        int needed = keptLength + length;
        if (needed > kept.length) kept = Arrays.copyOf(kept, Math.max(needed, 2 * kept.length));
        System.arraycopy(data, offset, kept, keptLength, length);
        keptLength = needed;
    }

    private void handOver() throws SignatureException {
        platform.update(kept, 0, keptLength);
        route = Route.PLATFORM;
    }

    private MessageDigest digest() {
        if (digest == null) digest = scheme.hash().newDigest();
        return digest;
    }

    private void reset() {
        if (route == Route.DIGEST && digest != null) digest.reset();
        route = Route.UNDECIDED;
        keptLength = 0;
    }
}

package rsakit;

import java.security.Key;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.security.Provider;
import java.security.Signature;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rsakit.Scheme.Hash;

/**
 * Faster RSA signatures and key generation, on the JDK's own key objects. Install it with {@code
 * Security.insertProviderAt(new RsakitProvider(), 1)}.
 *
 * <p>Each object wraps its counterpart in SunRsaSign, which checks every key and parameter, and
 * does whatever rsakit does not take. So the refusals and exceptions are those of the running JDK.
 */
public final class RsakitProvider extends Provider {
    static final String PLATFORM = "SunRsaSign";

    private static final long serialVersionUID = 1;
    private static final String PKCS1 = "1.2.840.113549.1.1";

    /** Loads nothing yet: the native library waits for its first use. */
    public RsakitProvider() {
        super("rsakit", version(), "rsakit: RSA signatures and key generation");
        addSignature("SHA1withRSA", Scheme.pkcs1(Hash.SHA1), PKCS1 + ".5", "1.3.14.3.2.29");
        addSignature("SHA224withRSA", Scheme.pkcs1(Hash.SHA224), PKCS1 + ".14");
        addSignature("SHA256withRSA", Scheme.pkcs1(Hash.SHA256), PKCS1 + ".11");
        addSignature("SHA384withRSA", Scheme.pkcs1(Hash.SHA384), PKCS1 + ".12");
        addSignature("SHA512withRSA", Scheme.pkcs1(Hash.SHA512), PKCS1 + ".13");
        addSignature("RSASSA-PSS", null, PKCS1 + ".10");
        addGenerator("RSA", PKCS1);
        addGenerator("RSASSA-PSS", PKCS1 + ".10");
    }

    /**
     * Says what rsakit has taken, and what it has left to the JDK.
     *
     * @return the counts since the process started
     */
    public static Report report() {
        Activation activation = Activation.get();
        return new Report(activation.active(), activation.reason(), Operation.SIGN.count(),
                Operation.VERIFY.count(), Operation.GENERATE.count(),
                Keys.PRIVATE.size() + Keys.PUBLIC.size());
    }

    private static String version() {
        // A jar that was merged into another has lost its manifest.
        return Objects.requireNonNullElse(
                RsakitProvider.class.getPackage().getImplementationVersion(), "0");
    }

    private void addSignature(String name, Scheme scheme, String... oids) {
        putService(new Wrapper(this, "Signature", name, RsaSignature.class, oids) {
            @Override
            Object wrap() throws NoSuchAlgorithmException, NoSuchProviderException {
                return new RsaSignature(Signature.getInstance(name, PLATFORM), scheme);
            }
        });
    }

    private void addGenerator(String name, String... oids) {
        putService(new Wrapper(this, "KeyPairGenerator", name, RsaGenerator.class, oids) {
            @Override
            Object wrap() throws NoSuchAlgorithmException, NoSuchProviderException {
                return new RsaGenerator(KeyPairGenerator.getInstance(name, PLATFORM));
            }
        });
    }

    private abstract static class Wrapper extends Service {
        Wrapper(Provider provider, String type, String name, Class<?> spi, String[] oids) {
            super(provider, type, name, spi.getName(), aliases(oids), null);
        }

        abstract Object wrap() throws NoSuchAlgorithmException, NoSuchProviderException;

        @Override
        public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            try {
                return wrap();
            } catch (NoSuchProviderException removed) {
                throw new NoSuchAlgorithmException("rsakit needs " + PLATFORM, removed);
            }
        }

        /** The JCA offers any other key, such as one in hardware, to the next provider. */
        @Override
        public boolean supportsParameter(Object key) {
            if (!(key instanceof Key)) return super.supportsParameter(key);
            return key instanceof RSAPrivateKey || key instanceof RSAPublicKey;
        }

        private static List<String> aliases(String[] oids) {
            List<String> aliases = new ArrayList<>();
            for (String oid : oids) aliases.addAll(List.of(oid, "OID." + oid));
            return aliases;
        }
    }
}

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.security.interfaces.RSAKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPrivateKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import rsakit.Report;
import rsakit.RsakitProvider;

/** The same calls on SunRsaSign and on rsakit give the same bytes, verdicts and exceptions. */
final class Differential {
    private static final Provider OURS = new RsakitProvider();
    private static final List<String> HASHES = List.of("1", "224", "256", "384", "512");
    private static final Random RANDOM = new Random(1);
    private static int compared;

    private Differential() {}

    private interface Call<T> {
        Object on(T object) throws GeneralSecurityException;
    }

    private interface Step<T> {
        void on(T object) throws GeneralSecurityException;
    }

    private record Twins<T>(T stock, T ours, String name) {
        Object get(Call<T> call) {
            Object expected = outcome(call, stock);
            Object actual = outcome(call, ours);
            ++compared;
            Support.check(Objects.deepEquals(expected, actual),
                    name + ": " + actual + ", not " + expected);
            return expected;
        }

        boolean run(Step<T> step) {
            return null == get(object -> {
                step.on(object);
                return null;
            });
        }

        private Object outcome(Call<T> call, T object) {
            try {
                return call.on(object);
            } catch (GeneralSecurityException | RuntimeException thrown) {
                return thrown.getClass();
            }
        }
    }

    private static Twins<Signature> twins(String name) throws GeneralSecurityException {
        return new Twins<>(Signature.getInstance(name, Support.STOCK),
                Signature.getInstance(name, OURS), name);
    }

    /** With "long", at more sizes and with more calls. */
    public static void main(String[] arguments) throws GeneralSecurityException {
        boolean longer = arguments.length > 0;
        List<int[]> shapes = new ArrayList<>(List.of(new int[] {512, 2, 65537},
                new int[] {1025, 2, 3}, new int[] {1024, 3, 17}, new int[] {2048, 2, 65537}));
        if (longer) {
            shapes.addAll(List.of(new int[] {1031, 2, 65537}, new int[] {2047, 2, 65537},
                    new int[] {3072, 2, 65537}, new int[] {4096, 2, 65537},
                    new int[] {4096, 4, 65537}, new int[] {8192, 5, 65537}));
        }
        for (int[] shape : shapes)
            everyScheme(Support.Numbers.seeded(shape[0], shape[1], shape[2]).pair());

        Support.Numbers numbers = Support.Numbers.seeded(1024, 2, 65537);
        oddKeys(numbers);
        digestInfoWithoutNull(numbers);
        for (int i = 0; i < (longer ? 3000 : 60); ++i) callsInAnyOrder(numbers.pair());
        generators();
        System.out.println(compared + " calls agree. " + RsakitProvider.report());
    }

    private static void everyScheme(KeyPair pair) throws GeneralSecurityException {
        int bytes = (((RSAKey) pair.getPublic()).getModulus().bitLength() + 7) / 8;
        for (String hash : HASHES) {
            roundTrip(twins("SHA" + hash + "withRSA"), pair, true);
            int size = MessageDigest.getInstance("SHA-" + hash).getDigestLength();
            int most = bytes - size - 2;
            for (int salt : new int[] {0, size, most - 1, most, most + 1}) {
                if (salt < 0) continue;
                String mgf1 = salt == size ? hash : HASHES.get(RANDOM.nextInt(HASHES.size()));
                Twins<Signature> both = twins("RSASSA-PSS");
                both.run(s -> s.setParameter(Support.pss("SHA-" + hash, "SHA-" + mgf1, salt)));
                both.get(s -> s.getParameters().toString());
                roundTrip(both, pair, true);
            }
        }
        Twins<Signature> other = twins("RSASSA-PSS");
        other.run(s -> s.setParameter(Support.pss("SHA3-224", "SHA-512/256", 8)));
        roundTrip(other, pair, false);
    }

    /** Signs, and verifies the result whole and damaged. Checks who made the signature. */
    private static void roundTrip(Twins<Signature> both, KeyPair pair, boolean taken) {
        long seed = RANDOM.nextLong();
        byte[] message = bytes(RANDOM.nextInt(200));
        Report before = RsakitProvider.report();
        if (!both.run(s -> s.initSign(pair.getPrivate(), Support.seeded(seed)))) return;
        both.run(s -> s.update(message));
        if (!(both.get(Signature::sign) instanceof byte[] good)) return;
        Report after = RsakitProvider.report();
        Support.same(taken ? 1L : 0L, after.sign().taken() - before.sign().taken(), both.name);

        both.run(s -> s.initVerify(pair.getPublic()));
        BigInteger n = ((RSAKey) pair.getPublic()).getModulus();
        byte[] longer = new byte[good.length + 1];
        System.arraycopy(good, 0, longer, 1, good.length);
        for (byte[] damaged : Arrays.asList(flipped(good), Arrays.copyOf(good, good.length - 1),
                longer, new byte[0], new byte[good.length], new byte[5000], null,
                block(n, good.length), block(n.add(new BigInteger(1, good)), good.length))) {
            both.run(s -> s.initVerify(pair.getPublic()));
            both.run(s -> s.update(message));
            Support.check(!Boolean.TRUE.equals(both.get(s -> s.verify(damaged))), "a forgery");
        }
        both.run(s -> s.initVerify(pair.getPublic()));
        Support.same(message.length == 0, both.get(s -> s.verify(good)), "another message");
        both.run(s -> s.update(message));
        before = RsakitProvider.report();
        Support.same(true, both.get(s -> s.verify(longer, 1, good.length)), both.name);
        if (taken)
            Support.same(before.verify().taken() + 1, RsakitProvider.report().verify().taken(), "");
    }

    private static void oddKeys(Support.Numbers numbers) throws GeneralSecurityException {
        KeyFactory factory = KeyFactory.getInstance("RSA", Support.STOCK);
        RSAPrivateCrtKeySpec crt = numbers.spec(null);
        BigInteger two = BigInteger.TWO;
        List<PrivateKey> forwarded = Arrays.asList(null,
                factory.generatePrivate(new RSAPrivateKeySpec(numbers.n(), numbers.d())),
                factory.generatePrivate(new RSAPrivateCrtKeySpec(numbers.n(), numbers.e(),
                        numbers.d().add(two), crt.getPrimeP(), crt.getPrimeQ(),
                        numbers.exponent(0), numbers.exponent(1), crt.getCrtCoefficient())),
                factory.generatePrivate(new RSAPrivateCrtKeySpec(numbers.n(), numbers.e(),
                        numbers.d(), crt.getPrimeP(), crt.getPrimeQ(),
                        numbers.exponent(0).add(two), numbers.exponent(1),
                        crt.getCrtCoefficient())),
                KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate());
        for (PrivateKey key : forwarded)
            roundTrip(twins("SHA256withRSA"), new KeyPair(numbers.pair().getPublic(), key), false);

        KeyPair limited = numbers.pair("RSASSA-PSS", Support.pss("SHA-256", "SHA-256", 20));
        roundTrip(twins("SHA256withRSA"), limited, false);
        for (PSSParameterSpec parameters : List.of(Support.pss("SHA-256", "SHA-256", 32),
                Support.pss("SHA256", "SHA-256", 20), Support.pss("SHA-256", "SHA-256", 19),
                Support.pss("SHA-384", "SHA-256", 32), Support.pss("SHA-256", "SHA-1", 32))) {
            Twins<Signature> both = twins("RSASSA-PSS");
            both.run(s -> s.setParameter(parameters));
            roundTrip(both, limited, true);
        }
    }

    /** The JDK accepts this encoding, and the C library does not. */
    private static void digestInfoWithoutNull(Support.Numbers numbers)
            throws GeneralSecurityException {
        String digest = HexFormat.of().formatHex(
                MessageDigest.getInstance("SHA-256").digest(Support.HELLO));
        String info = "302f300b06096086480165030402010420" + digest;
        BigInteger padded = new BigInteger("01" + "ff".repeat(125 - 49) + "00" + info, 16);
        byte[] signature = block(padded.modPow(numbers.d(), numbers.n()), 128);
        Support.same(true, twins("SHA256withRSA").get(
                s -> Support.verify(s, numbers.pair().getPublic(), signature)), "without NULL");
    }

    /** Whatever state the calls leave, even calls out of place, it is the same state. */
    private static void callsInAnyOrder(KeyPair pair) throws GeneralSecurityException {
        String name = RANDOM.nextBoolean() ? "SHA256withRSA" : "RSASSA-PSS";
        Twins<Signature> both = twins(name);
        byte[] signature = new byte[128];
        List<byte[]> signed = new ArrayList<>();
        List<byte[]> pending = new ArrayList<>();
        for (int i = 0; i < 40; ++i) {
            long seed = RANDOM.nextLong();
            byte[] data = bytes(RANDOM.nextInt(8) == 0 ? 40_000 : RANDOM.nextInt(1, 50));
            switch (RANDOM.nextInt(9)) {
                case 0 -> {
                    both.run(s -> s.initSign(pair.getPrivate(), Support.seeded(seed)));
                    pending.clear();
                }
                case 1 -> both.run(s -> s.initVerify(pair.getPublic()));
                case 2 -> {
                    // In the midst of a message, the JDK refuses but keeps half of the change.
                    if (!both.run(s -> s.setParameter(parameters(seed)))) return;
                }
                case 3 -> {
                    if (both.run(s -> s.update(data[0]))) pending.add(new byte[] {data[0]});
                }
                case 4 -> {
                    if (both.run(s -> s.update(data))) pending.add(data);
                }
                case 5 -> {
                    if (both.run(s -> s.update(ByteBuffer.wrap(data).asReadOnlyBuffer())))
                        pending.add(data);
                }
                case 6 -> {
                    if (both.get(Signature::sign) instanceof byte[] made) {
                        System.arraycopy(made, 0, signature, 0, made.length);
                        signed = List.copyOf(pending);
                        pending.clear();
                    }
                }
                default -> {
                    for (byte[] part : signed) {
                        if (both.run(s -> s.update(part))) pending.add(part);
                    }
                    both.get(s -> s.verify(signature));
                    if (pending.size() > 20) return;
                }
            }
        }
    }

    private static AlgorithmParameterSpec parameters(long seed) {
        return seed % 8 == 0 ? null : Support.pss(seed > 0 ? "SHA-256" : "SHA-224", "SHA-1", 16);
    }

    private static void generators() throws GeneralSecurityException {
        Provider stock = Security.getProvider(Support.STOCK);
        PSSParameterSpec limits = Support.pss("SHA-256", "SHA-256", 32);
        for (String type : List.of("RSA", "RSASSA-PSS")) {
            var both = new Twins<>(KeyPairGenerator.getInstance(type, stock),
                    KeyPairGenerator.getInstance(type, OURS), type);
            for (int bits : new int[] {-1, 511, 16385}) both.run(g -> g.initialize(bits));
            both.run(g -> g.initialize(limits));
            both.run(g -> g.initialize(new RSAKeyGenParameterSpec(512, BigInteger.TWO)));

            long before = RsakitProvider.report().generate().taken();
            both.run(g -> g.initialize(512, Support.seeded(7)));
            both.get(g -> g.generateKeyPair().getPrivate().getEncoded());
            both.run(g -> g.initialize(new RSAKeyGenParameterSpec(512, BigInteger.valueOf(3))));
            both.get(g -> describe(g.generateKeyPair()));
            Support.same(before, RsakitProvider.report().generate().taken(), "odd jobs");

            both.run(g -> g.initialize(777));
            both.get(g -> describe(g.generateKeyPair()));
            both.run(g -> g.initialize(
                    new RSAKeyGenParameterSpec(1024, RSAKeyGenParameterSpec.F4, limits)));
            both.get(g -> describe(g.generateKeyPair()));
            Support.same(before + 2, RsakitProvider.report().generate().taken(), "usual jobs");
        }
    }

    /** All that two fresh pairs have in common, once the JDK has shown that this one works. */
    private static List<Object> describe(KeyPair pair) throws GeneralSecurityException {
        RSAPrivateCrtKey key = (RSAPrivateCrtKey) pair.getPrivate();
        Signature signature = Signature.getInstance("RSASSA-PSS", Support.STOCK);
        signature.setParameter(
                key.getParams() != null ? key.getParams() : Support.pss("SHA-1", "SHA-1", 0));
        byte[] signed = Support.sign(signature, key);
        Support.check(Support.verify(signature, pair.getPublic(), signed), "a new key");
        BigInteger order = key.getPrimeP().subtract(BigInteger.ONE);
        Support.same(key.getPrimeExponentP(), key.getPrivateExponent().mod(order), "d");
        return List.of(key.getClass(), pair.getPublic().getClass(), key.getAlgorithm(),
                key.getModulus().bitLength(), key.getPublicExponent(), "" + key.getParams());
    }

    private static byte[] bytes(int count) {
        byte[] data = new byte[count];
        RANDOM.nextBytes(data);
        return data;
    }

    private static byte[] flipped(byte[] data) {
        byte[] copy = data.clone();
        copy[RANDOM.nextInt(copy.length)] ^= (byte) (1 << RANDOM.nextInt(8));
        return copy;
    }

    /** The low bytes of the number. */
    private static byte[] block(BigInteger number, int size) {
        byte[] bytes = number.setBit(8 * size + 8).toByteArray();
        return Arrays.copyOfRange(bytes, bytes.length - size, bytes.length);
    }
}

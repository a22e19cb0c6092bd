import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.KeyStore;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A JSSE server and client that know nothing of rsakit. Takes a keystore and TLS versions. */
final class Handshake {
    private Handshake() {}

    public static void main(String[] arguments) throws Exception {
        char[] password = "secret".toCharArray();
        KeyStore store = KeyStore.getInstance(new File(arguments[0]), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        InetAddress here = InetAddress.getLoopbackAddress();
        for (String version : arguments[1].split(",")) {
            try (ServerSocket server =
                            context.getServerSocketFactory().createServerSocket(0, 1, here);
                    SSLSocket client = (SSLSocket) context.getSocketFactory().createSocket(
                            here, server.getLocalPort())) {
                FutureTask<Integer> serving = new FutureTask<>(() -> {
                    try (Socket accepted = server.accept()) {
                        return accepted.getInputStream().read();
                    }
                });
                new Thread(serving).start();
                client.setEnabledProtocols(new String[] {version});
                client.getOutputStream().write(42);
                Support.same(42, serving.get(), "the byte");
                System.out.println(client.getSession().getProtocol());
            }
        }
    }
}

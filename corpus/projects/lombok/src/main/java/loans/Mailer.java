package loans;

public interface Mailer {
    boolean accepts(String address);

    void send(String address, String text);
}

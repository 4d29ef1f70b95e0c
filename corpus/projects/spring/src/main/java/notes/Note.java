package notes;

public record Note(String author, String code, String text) {}

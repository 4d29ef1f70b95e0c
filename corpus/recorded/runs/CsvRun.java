package runs;

import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/** Reads each table by its header, sums it up, and converts it to three other dialects. */
public class CsvRun {
  public static void main(String[] files) throws Exception {
    CSVFormat withHeader = CSVFormat.DEFAULT.builder().setHeader().setSkipHeaderRecord(true)
        .setAllowMissingColumnNames(true).setCommentMarker('#').setTrim(true).build();
    CSVFormat quoted = CSVFormat.EXCEL.builder().setDelimiter(';').setQuoteMode(QuoteMode.ALL).build();
    for (String file : files) {
      try (Reader in = Files.newBufferedReader(Path.of(file)); CSVParser parser = withHeader.parse(in)) {
        List<String> columns = parser.getHeaderNames();
        int blank = 0;
        for (CSVRecord record : parser) {
          if (!record.isConsistent() || record.get(columns.get(0)).isEmpty() || record.toMap().containsValue("")) {
            blank++;
          }
        }
        System.out.println(columns + ": " + parser.getRecordNumber() + " rows, " + blank + " with gaps");
      } catch (IllegalArgumentException | IllegalStateException malformed) {
        System.out.println(malformed.getMessage());
      }
      List<CSVRecord> records = CSVParser.parse(Files.readString(Path.of(file)), CSVFormat.RFC4180).getRecords();
      for (CSVFormat dialect : List.of(CSVFormat.TDF, CSVFormat.MYSQL, quoted)) {
        StringWriter out = new StringWriter();
        try (CSVPrinter printer = new CSVPrinter(out, dialect)) {
          for (CSVRecord record : records) {
            printer.printRecord(record.toList());
          }
        }
        System.out.println(out.toString().hashCode());
      }
    }
  }
}

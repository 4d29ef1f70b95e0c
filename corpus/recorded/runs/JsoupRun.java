package runs;

import java.io.File;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Safelist;

/** Takes the title, the links and the outline from each page, and makes a clean copy of it. */
public class JsoupRun {
  public static void main(String[] files) throws Exception {
    for (String file : files) {
      Document page = Jsoup.parse(new File(file), "UTF-8", "https://example.org/docs/");
      System.out.println(page.title() + ": " + page.body().text().length() + " characters");
      for (Element link : page.select("a[href]")) {
        System.out.println(link.text() + " -> " + link.absUrl("href"));
      }
      for (Element heading : page.select("h1, h2, div > h3:not(.hidden)")) {
        System.out.println(heading.cssSelector() + " " + heading.ownText());
      }
      System.out.println(page.select("table tr:nth-child(2) td").eachText());
      page.select("script, style").remove();
      page.body().prependElement("p").addClass("note").text("A copy of " + page.title());
      System.out.println(Jsoup.clean(page.body().html(), Safelist.relaxed()).length());
      System.out.println(page.outerHtml().length());
    }
  }
}

package org.sonar.plugins.jacoco;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.SAXParserFactory;
import org.commonmark.ext.autolink.AutolinkExtension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.jacoco.report.xml.XMLFormatter;
import org.xml.sax.InputSource;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Prints what other tools make of an export. Sonar's classes are visible only in its package. */
public final class Readers {
  private static final PrintStream OUT = new PrintStream(System.out, false, StandardCharsets.UTF_8);

  private Readers() {}

  public static void main(String[] arguments) throws Exception {
    Path file = Path.of(arguments[0]);
    if (arguments[0].endsWith(".xml")) {
      validate(file);
      printSonarsLines(file);
    } else {
      Parser parser =
          Parser.builder()
              .extensions(
                  List.of(
                      TablesExtension.create(),
                      StrikethroughExtension.create(),
                      AutolinkExtension.create()))
              .build();
      printNodes(parser.parse(Files.readString(file)));
    }
    OUT.flush();
  }

  private static void validate(Path file) throws Exception {
    SAXParserFactory factory = SAXParserFactory.newInstance();
    factory.setValidating(true);
    DefaultHandler strict =
        new DefaultHandler() {
          @Override
          public InputSource resolveEntity(String publicId, String systemId) {
            if (!"-//JACOCO//DTD Report 1.1//EN".equals(publicId)) {
              throw new IllegalArgumentException("not JaCoCo's DTD: " + publicId);
            }
            return new InputSource(XMLFormatter.class.getResourceAsStream("report.dtd"));
          }

          @Override
          public void error(SAXParseException invalid) throws SAXParseException {
            throw invalid;
          }
        };
    factory.newSAXParser().parse(file.toFile(), strict);
  }

  private static void printSonarsLines(Path file) {
    for (XmlReportParser.SourceFile source : new XmlReportParser(file).parse()) {
      for (XmlReportParser.Line line : source.lines()) {
        OUT.printf(
            "%s/%s:%d %s %d/%d%n",
            source.packageName(),
            source.name(),
            line.number(),
            line.coveredInstrs() > 0 ? "ran" : "missed",
            line.coveredBranches(),
            line.coveredBranches() + line.missedBranches());
      }
    }
  }

  private static void printNodes(Node node) {
    String literal =
        node instanceof Text text
            ? text.getLiteral()
            : node instanceof Code code ? code.getLiteral() : "";
    OUT.println(node.getClass().getSimpleName() + " " + literal);
    for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
      printNodes(child);
    }
  }
}

"""Made-up values in the shapes that statistics offices, web sites and loggers give their files."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

MONTHS = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"
RUSSIAN = "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь"
ROMAN = "I;II;III;IV;V;VI;VII;VIII;IX;X;XI;XII"


def run(first, count, separator=","):
    return separator.join(str(first + step) for step in range(count))


class Case(NamedTuple):
    """A file, and the `values` that it holds from `start` on. With no `step`, the times are years."""

    text: str
    options: dict
    values: list
    start: str | int
    step: str | None = None


EUROSTAT = (
    "freq,unit,geo\\TIME_PERIOD\t2020-Q1 \t2020-Q2 \t2020-Q3 \t2020-Q4 \n"
    "Q,EUR,PL\t1.5 \t2.5 \t3.5 \t4.5 p\nQ,EUR,RO\t5.5 b\t: c\t7.5 \t8.5 ep\nQ,PC,RO\t9 \t8 \t7 \t6 \n"
)
WORLD_BANK = (
    '\ufeff"Data Source","World Development Indicators",\n\n"Last Updated Date","2024-06-28",\n\n'
    '"Country Name","Country Code","Indicator Name","Indicator Code","1960","1961","1962","1963","1964",\n'
    '"Aruba","ABW","GDP (current US$)","NY.GDP","","","","","",\n'
    '"Korea, Rep.","KOR","GDP (current US$)","NY.GDP","1.5","2.5","3.5","4.5","",\n'
    '"Romania","ROU","GDP (current US$)","NY.GDP","","20.125","21.5","22.75","",\n'
)
DATABANK = (
    "Country Name,Country Code,Series Name,Series Code,2001 [YR2001],2002 [YR2002],2003 [YR2003]\n"
    'Romania,ROU,"Population, total",SP,22,21,20\nRomania,ROU,Inflation,FP,34.5,..,15.3\n'
    'Poland,POL,"Population, total",SP,38,37,36\n,,,,,,\nData from database: WDI,,,,,,\n'
)
CASES = {
    "Eurostat by its key": Case(EUROSTAT, {"column": "Q,EUR,RO"}, [5.5, np.nan, 7.5, 8.5], "2020", "QS"),
    "Eurostat by a part": Case(EUROSTAT, {"column": "PL"}, [1.5, 2.5, 3.5, 4.5], "2020", "QS"),
    "Eurostat by where": Case(EUROSTAT, {"where": {"unit": "PC", "geo": "RO"}}, [9, 8, 7, 6], "2020", "QS"),
    "Eurostat, newest first": Case(
        "unit,geo\\time\t2021M03 \t2021M02 \t2021M01 \nI15,RO\t3 p\t2 \t1 \n", {}, [1, 2, 3], "2021", "MS"
    ),
    "Eurostat, long": Case(
        "DATAFLOW,LAST UPDATE,freq,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG\n"
        + "".join(
            f"ESTAT:X(1.0),15/03/24 23:00:00,A,{geo},{2018 + k},{first + k}.5,{'p' * (k == 2)}\n"
            for geo, first in (("PL", 1), ("RO", 7))
            for k in range(3)
        ),
        {"where": {"geo": "ro"}},
        [7.5, 8.5, 9.5],
        2018,
    ),
    "Eurostat, with columns of flags": Case(
        "Dataset:,GDP [nama],,,,,\n\nTIME,2019,,2020,,2021,\nGEO (Labels),,,,,,\nPoland,1,,2,,3,p\n"
        "Romania,4,b,5,,6,p\n\nSpecial value,,,,,,\n:,not available,,,,,\n",
        {"column": "Romania"},
        [4, 5, 6],
        2019,
    ),
    "World Bank": Case(WORLD_BANK, {"column": "Romania"}, [20.125, 21.5, 22.75], 1961),
    "World Bank by code": Case(WORLD_BANK, {"column": "kor"}, [1.5, 2.5, 3.5, 4.5], 1960),
    "DataBank": Case(
        DATABANK, {"column": "Romania", "where": {"Series Name": "Inflation"}}, [34.5, np.nan, 15.3], 2001
    ),
    "FAO": Case(
        "Area Code,Area,Y2000,Y2001,Y2002\n183,Romania,5,7,6\n173,Poland,1,2,4",
        {"column": "Romania"},
        [5, 7, 6],
        2000,
    ),
    "Our World in Data": Case(
        "Entity,Code,Year,Life expectancy\nUnited States of America,USA,2000,76.6\n"
        "United States of America,USA,2001,76.8\nSouth Africa,ZAF,2000,58.5\nSouth Africa,ZAF,2001,57.3\n",
        {"where": {"Entity": "South Africa"}},
        [58.5, 57.3],
        2000,
    ),
    "INS, wide": Case(
        "Sexe;Judete;Anul 2019;Anul 2020;Anul 2021\n"
        "Total;Cluj;10;11;12\n"
        ";Iași;20;21;22\n"
        "Feminin;Cluj;5;6;7\n"
        ";Iași;8;9;9\n",
        {"column": "Iasi", "where": {"Sexe": "Total"}},
        [20, 21, 22],
        "2019",
        "YS",
    ),
    "INS, years among months": Case(
        "Categorii, Perioade, UM: Lei, Valoare\n"
        "Total, Anul 2020, Lei, 99\n"
        "Total, Luna ianuarie 2020, Lei, 1\n"
        "Total, Luna februarie 2020, Lei, 2\nTotal, Luna martie 2020, Lei, 3\n",
        {},
        [1, 2, 3],
        "2020",
        "MS",
    ),
    "GUS, local data": Case(
        'Kod;Nazwa;"ogółem;2019;[osoba]";"ogółem;2020;[osoba]";"ogółem;2021;[osoba]";\n'
        '0000000;"POLSKA";30,5;31,5;32,5;\n0200000;"DOLNOŚLĄSKIE";2,5;2,25;2,75;\n',
        {"column": "dolnoslaskie"},
        [2.5, 2.25, 2.75],
        2019,
    ),
    "GUS, Roman months across": Case(
        f"Rok;{ROMAN}\n2021;{run(13, 12, ';')}\n2020;{run(1, 12, ';')}\n",
        {},
        list(range(1, 25)),
        "2020",
        "MS",
    ),
    "GUS, years over quarters": Case(
        "Wyszczególnienie;2020;;;;2021;\n"
        ";I kw.;II kw.;III kw.;IV kw.;I kw.;II kw.\n"
        "PKB;1;2;3;4;5;6\n"
        "Import;7;7;8;8;9;9",
        {"column": "PKB"},
        [1, 2, 3, 4, 5, 6],
        "2020",
        "QS",
    ),
    "GUS, prices": Case(
        "Nazwa zmiennej;Jednostka terytorialna;Rok;Miesiąc;Wartość;Flaga;;\n"
        "Wskaźnik cen;Polska;2020;1;100,9;;;\n"
        "Wskaźnik cen;Polska;2019;12;100,8;;;\n"
        "Wskaźnik cen;Polska;2019;11;100,1;;;\n",
        {},
        [100.1, 100.8, 100.9],
        "2019-11",
        "MS",
    ),
    "Rosstat, months down": Case(
        "Индексы цен;;;\n;2019;2020;2021\nк концу предыдущего месяца;;;\n"
        + "".join(f"{name};{k},5;{k + 12},5;{k + 24},5\n" for k, name in enumerate(RUSSIAN.split()))
        + "1) Без учета;;;\n",
        {},
        list(np.arange(36) + 0.5),
        "2019",
        "MS",
    ),
    "Rosstat, footnoted years": Case(
        ";2019 г.;2020 г.;2021 г.¹⁾\nРоссия;1 200,5;1 300,5;1 400,5\n",
        {},
        [1200.5, 1300.5, 1400.5],
        "2019",
        "YS",
    ),
    "ONS": Case(
        '"Title","Gross Domestic Product: £m"\n"CDID","ABMI"\n"PreUnit","£"\n"Unit","m"\n'
        '"Release date","12-01-2024"\n'
        '"Next release","15 February 2024"\n'
        '"Important notes",\n'
        '"2020","10"\n'
        '"2021","26"\n' + "".join(f'"{2020 + k // 4} Q{k % 4 + 1}","{k + 1}"\n' for k in range(8)),
        {"column": "ABMI"},
        list(range(1, 9)),
        "2020",
        "QS",
    ),
    "ONS, months": Case(
        '"Title","CPI"\n"2020","9"\n"2020 Q1","8"\n"2020 JAN","1"\n"2020 FEB","2"\n"2020 MAR","3"\n',
        {},
        [1, 2, 3],
        "2020",
        "MS",
    ),
    "FRED": Case(
        "observation_date,DGS10\n2020-01-01,.\n2020-01-02,1.88\n2020-01-03,\n",
        {},
        [np.nan, 1.88, np.nan],
        "2020",
        "D",
    ),
    "BLS": Case(
        "Series ID,Year,Period,Value\nCU,2019,M11,1.5\nCU,2019,M12,2.5\nCU,2019,M13,9.5\nCU,2020,M01,3.5\n",
        {},
        [1.5, 2.5, 3.5],
        "2019-11",
        "MS",
    ),
    "NASA GISS": Case(
        f"Land-Ocean: Global Means\nYear,{MONTHS},J-D,D-N,DJF,MAM,JJA,SON\n"
        f"1880,{run(1, 12)},.5,***,***,-.1,.2,.3\n1881,{run(13, 3)}{',***' * 15}\n",
        {},
        list(range(1, 16)),
        "1880",
        "MS",
    ),
    "NASA GISS, one column": Case(
        f"Year,{MONTHS},J-D\n1880,{run(1, 12)},.5\n1881,{run(13, 12)},-.25\n",
        {"column": "J-D"},
        [0.5, -0.25],
        1880,
    ),
    "NASA GISS, as text": Case(
        f"   GLOBAL Temperature Index in 0.01 degrees\n\nYear  {MONTHS.replace(',', '  ')}   J-D  Year\n"
        f"1880  {run(11, 12, '   ')}   16  1880\n\nYear  {MONTHS.replace(',', '  ')}   J-D  Year\n"
        f"1881  {run(23, 12, '   ')}   28  1881\n"
        "Divide by 100 to get degrees.\n"
        "Example -- Table Value : 40\n",
        {},
        list(range(11, 35)),
        "1880",
        "MS",
    ),
    "NOAA, climate indices": Case(
        " 1950 1951\n"
        f" 1950  {run(1, 12, '  ')}\n"
        f" 1951  {run(13, 10, '  ')} -99.99 -99.99\n"
        "  -99.99\n"
        "  Nino 3.4 index\n",
        {},
        list(range(1, 23)),
        "1950",
        "MS",
    ),
    "NOAA, at a glance": Case(
        "Global Land and Ocean Temperature\nUnits: Degrees Celsius\nBase Period: 1901-2000\nMissing: -999\n"
        "Date,Anomaly\n185011,-0.4\n185012,-999\n185101,0.1\n",
        {},
        [-0.4, np.nan, 0.1],
        "1850-11",
        "MS",
    ),
    "NOAA, carbon dioxide": Case(
        "# Use of the data\nyear,month,decimal date,average,ndays\n1958,3,1958.2027,315.7,-1\n"
        "1958,4,1958.2877,317.4,-1\n1958,5,1958.3699,317.5,-1\n",
        {"column": "average"},
        [315.7, 317.4, 317.5],
        "1958-03",
        "MS",
    ),
    "NOAA, a buoy": Case(
        "#YY  MM DD hh mm WDIR WSPD\n#yr  mo dy hr mn degT m/s\n2020 01 01 00 20 120  5.5\n"
        "2020 01 01 00 10 130  6.5\n2020 01 01 00 00 140  7.5\n",
        {"column": "WSPD"},
        [7.5, 6.5, 5.5],
        "2020",
        "10min",
    ),
    "NOAA, a station": Case(
        '"STATION","NAME","DATE","PRCP","TMAX"\n'
        + "".join(
            f'"USW1","NY CITY CENTRAL PARK, NY US","2020-01-0{k}","{p}","4{k}"\n'
            for k, p in enumerate(["0.1", "99.99", "0.3", "99.99"], 1)
        ),
        {"column": "PRCP"},
        [0.1, np.nan, 0.3, np.nan],
        "2020",
        "D",
    ),
    "NASA POWER": Case(
        "-BEGIN HEADER-\n"
        "Dates: 01/01/2020 through 01/03/2020\n"
        "-END HEADER-\n"
        "YEAR,MO,DY,T2M\n"
        "2020,1,1,1.5\n"
        "2020,1,2,2.5\n"
        "2020,1,3,-999\n",
        {},
        [1.5, 2.5, np.nan],
        "2020",
        "D",
    ),
    "SILSO": Case(
        "1749;01;1749.042;  96.7; -1.0;   -1;1\n"
        "1749;02;1749.123; 104.3; -1.0;   -1;1\n"
        "1749;03;1749.204; 116.7; -1.0;   -1;1\n",
        {"column": 4},
        [96.7, 104.3, 116.7],
        "1749",
        "MS",
    ),
    "Met Office": Case(
        "Oxford\n"
        "Location: 450900E 207200N, 63 metres amsl\n"
        "   yyyy  mm   tmax    tmin      af\n"
        "              degC    degC    days\n"
        "   2023  11    8.4     2.7       4\n"
        "   2023  12    3.2*   ---       19\n"
        "   2024   1    7.7    -0.6      20  Provisional\n",
        {"column": "tmax"},
        [8.4, 3.2, 7.7],
        "2023-11",
        "MS",
    ),
    "Google Trends": Case(
        "Category: All categories\n"
        "\n"
        "Week,tea: (Romania),coffee: (Romania)\n"
        "2020-01-05,<1,50\n"
        "2020-01-12,3,60\n",
        {"column": "tea: (Romania)"},
        [0.5, 3],
        "2020-01-05",
        "7D",
    ),
    "Yahoo": Case(
        "Price,Close,Volume\nTicker,AAPL,AAPL\nDate,,\n2020-01-02,72.5,100\n2020-01-03,71.5,200\n",
        {"column": "Close"},
        [72.5, 71.5],
        "2020-01-02",
        "D",
    ),
    "Investing.com": Case(
        '"Date","Price","Vol.","Change %"\n'
        '"Mar 03, 2022","1,219.5","1.2B","-0.5%"\n'
        '"Mar 02, 2022","1,218.5","","0.1%"\n'
        '"Mar 01, 2022","998.5","950.5M","0.2%"\n',
        {"column": "Vol."},
        [950.5e6, np.nan, 1.2e9],
        "2022-03-01",
        "D",
    ),
    "CDC, weeks from Sunday": Case(
        "REGION,YEAR,WEEK,ILI\nX,2014,52,1.5\nX,2014,53,2.5\nX,2015,1,3.5\n",
        {},
        [1.5, 2.5, 3.5],
        "2014-12-21",
        "7D",
    ),
    "ENTSO-E": Case(
        '"Time (UTC)","Load [MW]"\n'
        '"13.01.2020 00:00 - 13.01.2020 01:00","5"\n'
        '"13.01.2020 01:00 - 13.01.2020 02:00","6"\n',
        {},
        [5, 6],
        "2020-01-13",
        "h",
    ),
    "a meter, hours across": Case(
        f"Date,{','.join(f'H{hour}' for hour in range(1, 25))}\n"
        f"2020-01-01,{run(101, 24)}\n"
        f"2020-01-02,{run(125, 24)}\n",
        {},
        list(range(101, 149)),
        "2020",
        "h",
    ),
    "Campbell logger": Case(
        '"TOA5","Site","CR1000","123"\n'
        '"TIMESTAMP","RECORD","AirT","RH"\n'
        '"TS","RN","Deg C","%"\n'
        '"","","Avg","Smp"\n'
        '"2020-01-01 00:00:00",0,1.5,50\n"2020-01-01 00:10:00",1,"NAN",51\n"2020-01-01 00:20:00",2,2.5,52\n',
        {"column": "AirT"},
        [1.5, np.nan, 2.5],
        "2020",
        "10min",
    ),
    "HOBO logger": Case(
        '"Plot Title: 123"\n'
        '"#","Date Time, GMT+02:00","Temp, °C"\n'
        "1,06/13/21 11:00:00 PM,21.5\n"
        "2,06/14/21 12:00:00 AM,20.5\n"
        "3,06/14/21 01:00:00 AM,19.5\n",
        {},
        [21.5, 20.5, 19.5],
        "2021-06-13 23:00",
        "h",
    ),
    "a logger with Unix time and units": Case(
        "timestamp,temp\n1600000200,21.5 °C\n1600000801,22 °C\n1600001399,22.5 °C\n1600002000,23 °C\n",
        {},
        [21.5, 22, 22.5, 23],
        "2020-09-13 12:30",
        "10min",
    ),
    "a logger that was restarted": Case(
        "date,time,T\n2020-01-01,23:00,1.5\ndate,time,T\n2020-01-02,00:00,2.5\n2020-01-02,01:00,3.5\n",
        {},
        [1.5, 2.5, 3.5],
        "2020-01-01 23:00",
        "h",
    ),
    "a form with numbered columns": Case(
        "Anul;Export;Import\n1;2;3\n2019;5;6\n2020;7;8\n2021;4;9\n", {"column": "Export"}, [5, 7, 4], 2019
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_published_shapes(read, name):
    case = CASES[name]
    series = read(case.text, **case.options)
    assert_allclose(series, case.values)
    if case.step is None:
        assert series.index.tolist() == list(range(case.start, case.start + len(series)))
    else:
        assert list(series.index) == list(pd.date_range(case.start, periods=len(series), freq=case.step))

<?xml version="1.0" encoding="UTF-8"?>
<Dokument xmlns="http://crd.gov.pl/wzor/2017/10/24/4566/"
          xmlns:str="http://crd.gov.pl/xml/schematy/struktura/2009/11/16/"
          xmlns:meta="http://crd.gov.pl/xml/schematy/meta/2009/11/16/"
          xmlns:inst="http://crd.gov.pl/xml/schematy/instytucja/2009/11/16/">
  <DaneDokumentu>
    <meta:Data typDaty="stworzony"><meta:Czas>2026-12-27</meta:Czas></meta:Data>
    <str:Adresaci>
      <meta:Podmiot><inst:Instytucja><inst:NazwaInstytucji>Urząd Gminy Modrzewnica</inst:NazwaInstytucji></inst:Instytucja></meta:Podmiot>
    </str:Adresaci>
    <str:Nadawcy>
      <meta:Podmiot><inst:Instytucja><inst:NazwaInstytucji>Stowarzyszenie „Jawna Okolica”</inst:NazwaInstytucji></inst:Instytucja></meta:Podmiot>
    </str:Nadawcy>
  </DaneDokumentu>
  <TrescDokumentu format="text/xml" kodowanie="XML">
    <Tytul>Wniosek o udostępnienie informacji publicznej</Tytul>
    <Informacje>
      <Informacja>Na podstawie art. 2 ust. 1 ustawy o dostępie do informacji publicznej prosimy o zestawienie kosztów tegorocznych dożynek gminnych, z wyszczególnieniem honorariów zespołów i wpłat sponsorów.</Informacja>
      <Informacja>Odpowiedź prosimy przesłać elektronicznie.</Informacja>
    </Informacje>
  </TrescDokumentu>
</Dokument>
